"""All that decides how the career networks are trained. Paths are below the data folder."""

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from namerec_core.facts.careers.forest import MOST_LEAVES


class _Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ForestSettings(_Checked):
    n_rounds: PositiveInt
    n_leaves: int = Field(ge=2, le=MOST_LEAVES)
    learning_rate: PositiveFloat
    trait_share: PositiveFloat
    """Of all traits, for each tree."""
    min_answers: PositiveInt
    """In a leaf."""
    l2: NonNegativeFloat
    min_pages: PositiveInt
    """A trait of fewer pages is not learned."""


class TaggerSettings(_Checked):
    pretrained: str | None = None
    """A BERT model, whose vectors of whole words are used."""
    n_components: PositiveInt
    """Of those vectors, from which the `vector_width` that the bundle keeps are learned."""
    vector_width: PositiveInt
    width: PositiveInt
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    dropout: NonNegativeFloat
    word_dropout: NonNegativeFloat
    swap_rate: NonNegativeFloat
    """How often an organisation gives way to another."""
    min_pages: PositiveInt


class Source(_Checked):
    labels: str
    pages: str


class HeldOut(_Checked):
    pages: str
    sites: str


class CareersRecipe(_Checked):
    architecture: str = "careers"
    seed: int
    sources: list[Source]
    marked: str | None = None
    """More labels, as offsets, in a file beside the recipe."""
    sites: list[Source] = []
    """Whole sites, labelled with their owner's institution."""
    organisations: list[str] = []
    """Prose in CoNLL columns, whose organisations lend their names to made-up text."""
    held_out: HeldOut | None = None
    n_made_up: NonNegativeInt
    made_up_weight: PositiveFloat
    tagger: TaggerSettings
    forests: ForestSettings
    role_forest: ForestSettings
    """It has a tree for each role in each round, and little to learn but the cue's words."""
