"""Runs a lattice model over the Chinese passages of whole pages."""

from collections.abc import Sequence

import numpy as np

from namerec_core.batching import batched
from namerec_core.models.crf import Floats
from namerec_core.models.lattice.model import Lattice
from namerec_core.names.chinese import JOINTS, chinese_name
from namerec_core.names.entities import PERSON_TYPES, split_class
from namerec_core.names.labels import Span
from namerec_core.names.name import Name
from namerec_core.names.scripts import HAN_RUN, chinese_passages

_RULED_OUT = -1e4


class CharacterFinder:
    def __init__(self, lattice: Lattice, *, model: str | None = None) -> None:
        self.lattice, self._model = lattice.eval(), model

    def find(self, texts: Sequence[str], batch_characters: int) -> list[list[Name]]:
        names: list[list[Name]] = [[] for _ in texts]
        passages = ((number, *passage) for number, text in enumerate(texts) for passage in chinese_passages(text))
        for batch in batched(passages, lambda passage: len(passage[2]), batch_characters):
            sentences = [sentence for _, _, sentence in batch]
            found = self.lattice.entities(sentences, self._limits("".join(sentences)))
            for (number, offset, sentence), entities in zip(batch, found, strict=True):
                names[number] += (
                    self._name(sentence[start:end], offset + start, probability)
                    for start, end, kind, probability in entities
                    if kind in PERSON_TYPES
                )
        return names

    def _name(self, text: str, start: int, probability: float) -> Name:
        simplified = self.lattice.lexicon.simplified(text)
        return chinese_name(text, simplified, start, round(min(1, probability), 4), self._model)

    def _limits(self, text: str) -> Floats:
        """A name starts and ends with a Chinese character, and only a joint may stand between those."""
        types, spans = np.array(list(map(split_class, range(self.lattice.crf.num_tags)))).T
        is_person = np.isin(self.lattice.config.entity_types, list(PERSON_TYPES))[types] & (spans != Span.OUTSIDE)
        limits = np.tile(_RULED_OUT * is_person, (len(text), 1))
        for joint in JOINTS.finditer(text):
            limits[joint.start() : joint.end(), spans == Span.INSIDE] = 0
        for run in HAN_RUN.finditer(text):
            limits[run.start() : run.end()] = 0
        return limits
