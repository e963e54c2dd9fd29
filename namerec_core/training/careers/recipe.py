"""All that decides how the career networks are trained. Paths are below the data folder."""

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt


class _Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedule(_Checked):
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    width: PositiveInt
    dropout: NonNegativeFloat
    trait_dropout: NonNegativeFloat
    min_pages: PositiveInt
    """A trait of fewer pages is not learned."""


class JudgeSettings(Schedule):
    n_members: PositiveInt
    full_page: PositiveInt
    """On a page with more questions than this, each counts for less."""


class TaggerSettings(Schedule):
    pretrained: str | None = None
    """A BERT model, whose vectors of whole words are used."""
    vector_width: PositiveInt
    swap_rate: NonNegativeFloat
    """How often an organisation gives way to another."""


class Source(_Checked):
    labels: str
    pages: str


class HeldOut(_Checked):
    pages: str
    sites: str


class CareersRecipe(_Checked):
    seed: int
    sources: list[Source]
    held_out: HeldOut | None = None
    n_made_up: NonNegativeInt
    made_up_weight: PositiveFloat
    tagger: TaggerSettings
    judges: JudgeSettings
