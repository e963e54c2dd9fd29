import shutil

import pytest

from namerec_core.pipeline.frames import from_driver
from namerec_core.pipeline.graph import works
from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.scopes import EVERYTHING, Update
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.store import Store
from namerec_core.storage.lock import Lock
from namerec_core.works.listing import Credit, Listing
from tests.support.tables import rows

TITLE, OTHER = "Heat flow in thin films of amorphous silicon", "Cooling a glass by sound alone"


def listing(page, title, *authors, **about):
    credits = [Credit(author, f"{author} j", "author", place, False) for place, author in enumerate(authors, 1)]
    return Listing(page, len(title), 99, title, credits, 2020, **about)


@pytest.mark.slow
def test_work_ids_outlive_fuller_citations_and_merges_and_talks_give_no_edges(spark, graph_tables, tmp_path):
    tables = shutil.copytree(graph_tables, tmp_path / "tables")
    store = Store(spark, str(tables), Lock())
    store.tables["person_keys"].overwrite({"key": key, "person_id": key} for key in ("abel", "doe", "moe", "roe"))

    def built(*listings):
        frame = from_driver(spark, (works.listing_row(one, {}) for one in listings), works.LISTING)
        draft = Draft(store, steps := Steps(store, None))
        works.put_works(draft, steps, Update(frame, frame, None), EVERYTHING)
        draft.write("works")
        ids = {place["doc_id"]: work["work_id"] for work in rows(tables, "works") for place in work["citations"]}
        return ids, draft.rows["collaborations"]

    short, retitled = listing("a", TITLE, "doe", "roe", is_truncated=True), listing("b", OTHER, "doe", kind="preprint")
    talk = listing("t", "What heat is good for in winter", "doe", "moe", kind="talk")
    first, edges = built(short, retitled, talk)
    assert [(edge.person_a, edge.person_b) for edge in edges.collect()] == [("doe", "roe")]

    # The fuller one has a slip in its title, and its DOI shows that the preprint is the same work.
    fuller = listing("c", TITLE.replace("amorphous", "amorphus"), "doe", "roe", "abel")
    second, _ = built(short._replace(doi="10.1/x"), retitled._replace(doi="10.1/x"), fuller, talk)
    [(retired, kept)] = ((row["old_id"], row["work_id"]) for row in rows(tables, "work_redirects"))
    assert {retired, kept} == {first["a"], first["b"]}
    assert second == dict.fromkeys("abc", kept) | {"t": first["t"]}
