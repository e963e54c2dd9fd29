"""Names and facts each have a version of their own, so a change to how facts are found runs no name model."""

import json

from namerec_core.errors import NamerecError, UsageError
from namerec_core.inference.bundles import find_bundle
from namerec_core.pipeline.extract.facts import extract_pending_facts, pages_without_facts
from namerec_core.pipeline.extract.names import extract_pending_names
from namerec_core.pipeline.extract.worker_models import ship_model
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import FINDING_TABLES, Store


def extract(store: Store, settings: Settings, run_id: str) -> Counts:
    spec = ship_model(store.spark, settings)
    with recorded(store, run_id, "extract", settings, spec.labels[0]) as counts:
        with store.unseen((*FINDING_TABLES, "rejects")):
            extract_pending_names(store, spec, settings, run_id, counts)
            extract_pending_facts(store, settings, run_id, counts)
        return counts


def finish_extract(store: Store, run_id: str) -> Counts | None:
    """If some pages still wait for it, extract as it last ran. A graph without them would lose their people's ids."""
    if pages_without_facts(store.read("pages"), store.read("page_claims")).isEmpty():
        return None
    earlier = sorted((run["started_at"], run["settings"]) for run in store.runs if run["stage"] == "extract")
    used = json.loads(earlier[-1][1]) if earlier else {}
    settings = Settings(**{key: used[key] for key in ("model", "precision", "token_budget") if key in used})
    try:
        find_bundle(settings.model)
    except UsageError as error:
        advice = "run `namerec extract` with the right --model first"
        raise NamerecError(
            f"some pages wait for extract, and its last model is not here ({error}); {advice}"
        ) from error
    return extract(store, settings, run_id)
