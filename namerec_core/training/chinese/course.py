"""What the lattice model learns from."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from namerec_core.batching import batched
from namerec_core.errors import UsageError
from namerec_core.evaluation.entities import score_entities
from namerec_core.evaluation.metrics import Tally
from namerec_core.names.entities import PERSON, PERSON_TYPES, Entity, EntitySentence
from namerec_core.names.labelling import LabelledText
from namerec_core.names.scripts import HAN_RUN, chinese_passages, cut
from namerec_core.training.chinese.made_up import MadeUpChinese
from namerec_core.training.chinese.pretrained import dictionary, initial_lattice
from namerec_core.training.corpora.characters import read_character_columns
from namerec_core.training.corpora.files import is_collection
from namerec_core.training.corpora.pages import read_labelled_pages
from namerec_core.training.recipe import Recipe, Stage


class LatticeCourse:
    def __init__(self, recipe: Recipe, data: Path, device: torch.device) -> None:
        self._train, self._dev = recipe.read_splits(data, _read)
        side_types = recipe.model.get("side_types", ())
        if recipe.persons_only:
            self._train = [_persons(sentence, side_types) for sentence in self._train]
            self._dev = list(map(_persons, self._dev))
        kinds = {entity.kind for sentence in self._train for entity in sentence.entities}
        if not (types := sorted(kinds.difference(side_types))):
            raise UsageError(f"{recipe.train}: has no labelled Chinese text")
        self.model = initial_lattice(recipe, types).to(device)

    def batches(self, stage: Stage, rng: Random) -> list[list[EntitySentence]]:
        sentences = [self._made_up.swapped(one, rng) if rng.random() < stage.swap_rate else one for one in self._train]
        wanted = stage.extra.get("chinese_pages", 0) * sum(len(sentence.text) for sentence in sentences)
        while wanted > 0:
            sentences.append(self._made_up.page(rng))
            wanted -= len(sentences[-1].text)
        pieces = [_piece(one, start, end) for one in sentences for start, end in cut(one.text, 0, len(one.text))]
        # A batch takes as many steps as its longest sentence, so lengths are kept alike, though not equal.
        pieces.sort(key=lambda piece: len(piece.text) * rng.uniform(0.7, 1.3))
        batches = list(batched(pieces, lambda piece: len(piece.text), stage.batch_tokens))
        rng.shuffle(batches)
        return batches

    def loss(self, batch: list[EntitySentence]) -> Tensor:
        return self.model.loss(batch)

    def score(self) -> dict[str, Tally]:
        return {"entities": score_entities(self.model, self._dev)["all"]}

    @cached_property
    def _made_up(self) -> MadeUpChinese:
        return MadeUpChinese(self._train, dictionary())


def _read(path: Path) -> list[EntitySentence]:
    if is_collection(path):
        return [passage for page in read_labelled_pages(path) for passage in _passages(page)]
    return read_character_columns(path)


def _passages(page: LabelledText) -> Iterator[EntitySentence]:
    names = [Entity(name.start_char, name.end_char, PERSON) for name in page.names if HAN_RUN.match(name.text)]
    for start, passage in chinese_passages(page.text):
        yield _piece(EntitySentence(page.text, names), start, start + len(passage))._replace(text=passage)


def _piece(sentence: EntitySentence, start: int, end: int) -> EntitySentence:
    inside = [entity for entity in sentence.entities if entity.start < end and entity.end > start]
    shifted = [Entity(max(one.start, start) - start, min(one.end, end) - start, one.kind) for one in inside]
    return EntitySentence(sentence.text[start:end], shifted)


def _persons(sentence: EntitySentence, side_types: Sequence[str] = ()) -> EntitySentence:
    """Names in other scripts are the English model's."""
    persons = [
        entity._replace(kind=PERSON)
        for entity in sentence.entities
        if entity.kind in PERSON_TYPES and HAN_RUN.search(sentence.text, entity.start, entity.end)
    ]
    others = [entity for entity in sentence.entities if entity.kind in side_types]
    return sentence._replace(entities=sorted(persons + others))
