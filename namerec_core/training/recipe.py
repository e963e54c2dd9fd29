"""A recipe: everything that decides how a bundle is trained."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from namerec_core.errors import UsageError
from namerec_core.models.architectures import ARCHITECTURES, Labels
from namerec_core.storage.config_files import checked, project_folder, read_toml

Extra = Literal[
    "citations",
    "references",
    "bylines",
    "directories",
    "rosters",
    "biographies",
    "prose",
    "taught",
    "world_pages",
    "world_prose",
    "world_made_up",
    "chinese_pages",
]
T = TypeVar("T")

_MAX_SET_ASIDE_STEP = 30


class Stage(BaseModel):
    """Epochs under one learning-rate schedule. The next stage starts from the weights that this one keeps."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    epochs: PositiveInt
    learning_rate: PositiveFloat
    patience: PositiveInt = 3
    """Stop after this many epochs without a better score on the dev pages."""
    keep: Literal["best", "last"] = "best"
    """Of many epochs the best is partly luck, so a long stage does better to run to its end."""
    passage_tokens: PositiveInt = 127
    batch_tokens: PositiveInt = 2048
    passages_per_page: PositiveInt | None = None
    """Of a longer page, each epoch draws this many: a long list teaches little that its start does not."""
    swap_rate: float = Field(default=0, ge=0, le=1)
    """The share of pages whose names are replaced by other people's."""
    recase_rate: float = Field(default=0, ge=0, le=1)
    """The share of lines that are put into capitals or small letters."""
    extra: dict[Extra, NonNegativeFloat] = {}
    """More text for each epoch, as a multiple of the training pages' length."""
    model: dict[str, Any] = {}
    """Model settings that differ during this stage."""


class Schedule(BaseModel):
    """What the trainer needs of any recipe."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    architecture: str
    pretrained: str
    """A BERT model on the Hugging Face hub or in a folder; or a namerec bundle, by name or folder, to go on from."""
    seed: int = 0
    train_embeddings: bool = False
    model: dict[str, Any] = {}
    stages: list[Stage] = Field(min_length=1)


class Recipe(Schedule):
    """For a name model."""

    train: str | list[str]
    dev: str | list[str] = []
    """Labelled data, relative to the data folder. Without `dev`, a share of `train` is set aside."""
    set_aside_run: PositiveInt = 1
    """How many neighbouring examples are set aside together: the sentences of one article share its names."""
    lexicon: bool = True
    word_vectors: bool = False
    persons_only: bool = False
    """For the lattice model: whether it has words, whether BERT gives them vectors, whether it finds persons alone."""
    commercial: bool = False
    """Whether made-up text does without the records whose licence forbids commercial use."""
    teacher: str | None = None
    unlabelled: str | list[str] = []
    """A model, and the pages that it labels for the extra text `taught`."""

    @model_validator(mode="after")
    def _has_what_its_stages_need(self) -> Self:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"the architecture is {self.architecture!r}; use one of {', '.join(ARCHITECTURES)}")
        labels_characters = ARCHITECTURES[self.architecture].labels is Labels.CHARACTERS
        kinds = {kind for stage in self.stages for kind in stage.extra}
        if "taught" in kinds and not (self.teacher and self.unlabelled):
            raise ValueError("the extra text `taught` needs `teacher` and `unlabelled`")
        if wrong := [kind for kind in kinds if (kind == "chinese_pages") != labels_characters]:
            raise ValueError(f"the extra text `{wrong[0]}` does not go with {self.architecture}")
        if labels_characters and not self.persons_only and any(stage.swap_rate or stage.extra for stage in self.stages):
            raise ValueError(f"`swap_rate` and `extra` need `persons_only` for the {self.architecture} model")
        return self

    def read_splits(self, data: Path, read: Callable[[Path], list[T]]) -> tuple[list[T], list[T]]:
        """The examples to train on, and those to choose the best epoch by."""
        train, dev = (
            [example for path in listed(paths) for example in read(data / path)] for paths in (self.train, self.dev)
        )
        if not dev:
            if len(train) < 2:
                raise UsageError("training needs two labelled pages or more, as one is set aside for scoring")
            run = min(self.set_aside_run, len(train) // 2)
            period = run * max(2, min(_MAX_SET_ASIDE_STEP, len(train) // run // 5))
            dev = [example for number, example in enumerate(train) if number % period < run]
            train = [example for number, example in enumerate(train) if number % period >= run]
        return train, dev


def listed(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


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
