from namerec_core.linking.links import Link, Verdict
from namerec_core.pipeline.frames import from_driver
from namerec_core.pipeline.link import links_of
from namerec_core.pipeline.store import Store
from namerec_core.storage.lock import Lock
from namerec_core.storage.schemas import ddl


def test_links_without_a_list_follow_merges_and_verdicts(spark, tmp_path):
    released = [
        Link("merged", "old", 0.8, "rare name"),
        Link("gone", "nobody", 0.8, "rare name"),
        Link("wrong", "a", 0.8, "rare name"),
        Link("settled", None, 0.0, "ambiguous", ["a", "b"]),
        Link("narrowed", None, 0.0, "ambiguous", ["a", "b"]),
    ]
    store = Store(spark, str(tmp_path), Lock())
    store.tables["person_links"].overwrite(link._asdict() for link in released)
    tables = {
        "people": from_driver(spark, [{"person_id": "a"}, {"person_id": "b"}], ddl("people")),
        "person_redirects": from_driver(spark, [{"old_id": "old", "person_id": "b"}], ddl("person_redirects")),
    }
    verdicts = [Verdict("wrong", "a", False), Verdict("settled", "old", True), Verdict("narrowed", "a", False)]
    assert sorted(Link(**row.asDict()) for row in links_of(store, tables.get, verdicts).collect()) == [
        Link("merged", "b", 0.8, "rare name"),
        Link("narrowed", None, 0.0, "ambiguous", ["b"]),
        Link("settled", "b", 1.0, "correction"),
        Link("wrong", None, 0.0, "not found"),
    ]
