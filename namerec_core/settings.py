"""The pipeline's settings: conf/pipeline.toml, then a user's file, then flags."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from namerec_core.config_files import checked, project_folder, read_toml
from namerec_core.crawl.records import Limits
from namerec_core.models.catalog import AUTO, DEFAULT_TOKEN_BUDGET, MODEL_NAMES

MEGABYTE = 1_000_000


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str = Field(default=AUTO, description=f"{', '.join(MODEL_NAMES)}, or the folder of a bundle")
    device: str = Field(default="auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$", description="auto, cpu, cuda or cuda:N")
    precision: str = Field(default="auto", pattern="^(auto|float32)$", description="auto, the fastest here, or float32")
    token_budget: int = Field(
        default=DEFAULT_TOKEN_BUDGET, gt=0, description="most word pieces of a page that IsBERT reads"
    )
    batch_tokens: int = Field(default=0, ge=0, description="word pieces in a batch; 0 chooses by device")
    extract_slice_mb: float = Field(default=5, gt=0, description="millions of characters a core reads between commits")

    base_url: str = Field(default="", pattern=r"^(https?://\S+)?$", description="the URL of the input folder")
    max_page_bytes: int = Field(default=Limits.max_page_bytes, gt=0, description="largest page, also after inflating")
    max_tags: int = Field(default=Limits.max_tags, gt=0, description="most tags on a page")
    max_nesting: int = Field(default=Limits.max_nesting, gt=0, description="most elements open at once")
    split_mb: float = Field(default=64, gt=0, description="megabytes of an archive or table that one task reads")
    ingest_slice_mb: float = Field(default=256, gt=0, description="megabytes a core ingests between commits")

    corrections: str = Field(default="", description="a CSV file of who is the same person and who is not")

    max_reject_rate: float = Field(
        default=0.25, ge=0, le=1, description="exit with 3 if more of the new pages are rejected"
    )

    @property
    def reading(self) -> dict[str, Any]:
        """The keyword arguments of a `Recognizer`."""
        return self.model_dump(include={"precision", "token_budget", "batch_tokens"})

    @property
    def limits(self) -> Limits:
        return Limits(self.max_page_bytes, self.max_tags, self.max_nesting)


def load_settings(file: Path | None, flags: dict[str, Any]) -> Settings:
    values: dict[str, Any] = {}
    for path in filter(None, (project_folder("conf") / "pipeline.toml", file)):
        values |= read_toml(path)
        checked(Settings, values, source=path)
    return checked(Settings, values | flags, source="the command line")
