"""Distillation: a better model labels pages that have no labels."""

from collections.abc import Sequence
from random import Random

from namerec_core.batching import batched
from namerec_core.names.labelling import LabelledText
from namerec_core.recognizer import Recognizer

# A few huge pages hold most of the text; the start of each gives more variety for the time.
_CHARACTERS_PER_PAGE = 12_000


class Teacher:
    def __init__(self, recognizer: Recognizer, texts: Sequence[str]) -> None:
        self._recognizer = recognizer
        self._texts = [
            "".join(next(batched(text.splitlines(True), len, _CHARACTERS_PER_PAGE))) for text in texts if text
        ]
        self._labelled: dict[str, LabelledText] = {}

    def draw(self, rng: Random) -> LabelledText:
        text = rng.choice(self._texts)
        if text not in self._labelled:
            self._labelled[text] = LabelledText(text, self._recognizer.recognize([text])[0])
        return self._labelled[text]
