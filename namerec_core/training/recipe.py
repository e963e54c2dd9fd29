"""A recipe: everything that decides how a bundle is trained."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from namerec_core.config_files import checked, project_folder, read_toml
from namerec_core.errors import UsageError
from namerec_core.training.sources import Extra


class Stage(BaseModel):
    """Epochs under one learning-rate schedule. The next stage starts from this one's best weights."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    epochs: PositiveInt
    learning_rate: PositiveFloat
    patience: PositiveInt = 3
    """Stop after this many epochs without a better score on the dev pages."""
    passage_tokens: PositiveInt = 127
    batch_tokens: PositiveInt = 2048
    swap_rate: float = Field(default=0, ge=0, le=1)
    """The share of pages whose names are replaced by other people's."""
    recase_rate: float = Field(default=0, ge=0, le=1)
    """The share of lines that are put into capitals or small letters."""
    extra: dict[Extra, NonNegativeFloat] = {}
    """More text for each epoch, as a multiple of the training pages' length."""
    model: dict[str, Any] = {}
    """Model settings that differ during this stage."""


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    architecture: Literal["isbert", "cognn"]
    pretrained: str
    """A BERT model on the Hugging Face hub or in a folder. CogNN takes its word-piece vectors only."""
    train: str
    dev: str
    """Labelled pages, relative to the data folder."""
    teacher: str | None = None
    unlabelled: str | None = None
    """A model, and the pages that it labels for the extra text `taught`."""
    seed: int = 0
    train_embeddings: bool = False
    model: dict[str, Any] = {}
    stages: list[Stage] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_its_teacher(self) -> Self:
        if any("taught" in stage.extra for stage in self.stages) and not (self.teacher and self.unlabelled):
            raise ValueError("the extra text `taught` needs `teacher` and `unlabelled`")
        return self


def find_recipe(recipe: str) -> Path:
    """A recipe's file, by path or by the name of a shipped one."""
    shipped = {path.stem: path for path in sorted((project_folder("conf") / "recipes").glob("*.toml"))}
    if Path(recipe).is_file():
        return Path(recipe)
    if recipe not in shipped:
        raise UsageError(f"{recipe}: no such recipe; give a TOML file or one of {', '.join(shipped)}")
    return shipped[recipe]


def read_recipe(path: Path) -> Recipe:
    return checked(Recipe, read_toml(path), source=path)
