from namerec_core.pipeline.graph.careers import advising_of, with_people, with_usual_spellings
from tests.support.graph_crawl import STAFF_NAMES
from tests.support.tables import rows


def test_positions_lead_to_their_words(graph_tables):
    texts = {page["doc_id"]: page["text"] for page in rows(graph_tables, "pages")}
    facts = {fact["fact_id"]: fact for fact in rows(graph_tables, "career_facts")}
    professors = [one for one in rows(graph_tables, "positions") if one["role"] == "professor" and one["current"]]
    quoted = (facts[key] for one in professors for key in one["fact_ids"])
    assert len(professors) == len(STAFF_NAMES)
    assert {texts[x["doc_id"]][x["start_char"] : x["end_char"]] for x in quoted} == {"Professor"}


def test_an_owner_named_in_the_title_alone_has_the_institution_of_the_page(graph_tables):
    placed = {x["last_name"]: x["affiliations"] for x in rows(graph_tables, "people") if x["affiliations"] != []}
    assert placed == {"Okafor": ["University of Aston"]}


def test_nobody_advises_themselves_and_a_pair_has_one_direction(spark):
    facts = spark.createDataFrame(
        [
            ("1", "lab", "m_ann", None, 0.9),  # the owner of that page is Bob
            ("2", "lab", "m_ann", "m_bob", 0.4),
            ("3", "lab", "m_bob", "m_ann", 0.7),
            ("4", "lab", "m_bob", None, 0.9),
            ("5", "directory", "m_ann", None, 0.9),
            ("6", "lab", "unresolved", "m_ann", 0.9),
        ],
        "fact_id string, doc_id string, mention_id string, adviser_mention_id string, confidence double",
    ).selectExpr("*", "'advising' as kind")
    mentions = spark.createDataFrame([("m_ann", "ann"), ("m_bob", "bob")], "mention_id string, person_id string")
    owners = spark.createDataFrame([("lab", "bob"), ("directory", None)], "doc_id string, person_id string")
    assert advising_of(with_people(facts, mentions, owners)).collect() == [("ann", "bob", 0.9, ["1", "2"])]


def test_an_institution_has_one_spelling_in_the_whole_crawl(spark):
    written = [("k", "UCL"), ("k", "UCL"), ("k", "University College London"), (None, None)]
    facts = with_usual_spellings(spark.createDataFrame(written, "organisation_key string, organisation string"))
    assert sorted(row.organisation or "" for row in facts.collect()) == ["", *["University College London"] * 3]
