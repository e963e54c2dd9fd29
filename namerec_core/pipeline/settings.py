"""The pipeline's settings: conf/pipeline.toml, then a user's file, then flags.

`--help` lists them, so this is a plain dataclass: pydantic is loaded only to check values.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from namerec_core.document.limits import Limits
from namerec_core.inference.bundles import AUTO, DEFAULT_TOKEN_BUDGET, MODEL_NAMES

MEGABYTE = 1_000_000
_USUAL_REJECT_RATE, _PAGES_FOR_ONE_REJECT = 0.05, 5


def _setting(default: object, description: str, **constraints: object) -> Any:
    """`constraints` are those of pydantic's `Field`."""
    return field(default=default, metadata={"description": description, **constraints})


@dataclass(frozen=True, kw_only=True)
class Settings:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    model: str = _setting(AUTO, f"{', '.join(MODEL_NAMES)}, or the folder of a bundle")
    device: str = _setting("auto", "auto, cpu, cuda or cuda:N", pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    precision: str = _setting("auto", "auto, the fastest here, or float32", pattern="^(auto|float32)$")
    token_budget: int = _setting(DEFAULT_TOKEN_BUDGET, "most word pieces of a page that IsBERT reads", gt=0)
    batch_tokens: int = _setting(0, "word pieces in a batch; 0 chooses by device", ge=0)
    extract_slice_mb: float = _setting(20, "millions of characters a core reads between commits", gt=0)

    base_url: str = _setting("", "the URL of the input folder", pattern=r"^(https?://\S+)?$")
    max_page_bytes: int = _setting(Limits.max_page_bytes, "largest page, also after inflating", gt=0)
    max_tags: int = _setting(Limits.max_tags, "most tags on a page", gt=0)
    max_nesting: int = _setting(Limits.max_nesting, "most elements open at once", gt=0)
    split_mb: float = _setting(64, "megabytes of an archive or table that one task reads", gt=0)
    ingest_slice_mb: float = _setting(256, "megabytes a core ingests between commits", gt=0)

    corrections: str = _setting("", "a CSV file of who is the same person and who is not")

    max_reject_rate: float | Literal["auto"] = _setting(
        AUTO, "exit with 3 if more of the new pages are rejected; auto is 0.05, but allows one among five or more"
    )

    def __post_init__(self) -> None:
        if isinstance(self.max_reject_rate, float) and not 0 <= self.max_reject_rate <= 1:
            raise ValueError("max_reject_rate must be from 0 to 1, or auto")

    def allowed_rejects(self, n_new_pages: int) -> float:
        """Real crawls have under 1% of bad pages, but on a quiet night a single one is more than that."""
        if isinstance(self.max_reject_rate, str):
            return max(_USUAL_REJECT_RATE * n_new_pages, n_new_pages >= _PAGES_FOR_ONE_REJECT)
        return self.max_reject_rate * n_new_pages

    @property
    def inference_options(self) -> dict[str, Any]:
        """The keyword arguments of a `Recognizer`."""
        return {"precision": self.precision, "token_budget": self.token_budget, "batch_tokens": self.batch_tokens}

    @property
    def limits(self) -> Limits:
        return Limits(self.max_page_bytes, self.max_tags, self.max_nesting)


def load_settings(file: Path | None, flags: dict[str, Any]) -> Settings:
    from namerec_core.storage.config_files import checked, project_folder, read_toml

    layers = [(str(path), read_toml(path)) for path in (project_folder("conf") / "pipeline.toml", file) if path]
    settings = Settings()
    for source, layer in (*layers, ("the command line", flags)):
        if layer:
            settings = checked(Settings, vars(settings) | layer, source=source)
    return settings
