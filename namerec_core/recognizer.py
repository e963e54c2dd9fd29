"""Text -> names: the choice of model, batching, and the fallback."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch

from namerec_core.batching import batched, one_ahead
from namerec_core.models.bundle import load_tagger
from namerec_core.models.catalog import AUTO, DEFAULT_TOKEN_BUDGET, Bundle, find_bundles
from namerec_core.models.crf import Floats
from namerec_core.models.devices import choose_device, choose_dtype, fitting_batch_tokens, is_out_of_memory
from namerec_core.models.reader import SECTION_PIECES, EncodedPage, Reader
from namerec_core.models.reading import OUT_OF_MEMORY, TOO_LONG, Reading
from namerec_core.names.name import Name

_Scored = tuple[Sequence[EncodedPage], Floats | str]
"""Pages, and their scores or the reason why there are none."""


class Recognizer:
    """Finds person names in texts. Get one from `Recognizer.load`."""

    def __init__(
        self,
        bundles: Sequence[Bundle],
        device: str = "auto",
        *,
        precision: str = "auto",
        token_budget: int = DEFAULT_TOKEN_BUDGET,
        batch_tokens: int | None = None,
    ) -> None:
        self._bundle, *self._fallback_bundles = bundles
        self._device, self._precision = choose_device(device), precision
        tagger = load_tagger(self._bundle).for_reading(self._device, choose_dtype(precision, self._device))
        self._reader = Reader(tagger, model=self._bundle.label)
        self._token_budget = token_budget
        self._batch_tokens = batch_tokens or fitting_batch_tokens(self._device)

    @classmethod
    def load(
        cls,
        model: str | Path = AUTO,
        device: str = "auto",
        *,
        precision: str = "auto",
        token_budget: int = DEFAULT_TOKEN_BUDGET,
        batch_tokens: int | None = None,
    ) -> "Recognizer":
        """`model` is auto, ada-isbert, isbert, cognn or the folder of a bundle.

        With `auto`, CogNN reads a text that has more than `token_budget` word pieces, or that
        Ada-IsBERT has no memory for. A model asked for by name never falls back. `precision` is
        auto, the fastest that the device has, or float32.
        """
        bundles = find_bundles(model)
        return cls(bundles, device, precision=precision, token_budget=token_budget, batch_tokens=batch_tokens)

    def recognize(self, texts: Iterable[str]) -> list[list[Name]]:
        """For each text, its names in order. Raises an error for a text that no model could read."""
        if isinstance(texts, str):
            raise TypeError("recognize takes a list of texts; for one text, write recognize([text])[0]")
        return [reading.names_or_raise(f"text {number}") for number, reading in enumerate(self.read(texts))]

    def read(self, texts: Iterable[str]) -> Iterator[Reading]:
        """Like `recognize`, but a batch at a time, and it reports a text that failed instead of raising."""
        limit = min(self._batch_tokens, self._token_budget)
        batches = batched(map(self._reader.encode, texts), lambda page: len(page.passage) + 1, limit)
        # A GPU scores one batch while this thread tokenises the next and decodes the last.
        for scored in (one_ahead if self._device.type == "cuda" else map)(self._score, batches):
            for pages, scores in scored:
                if isinstance(scores, str):
                    yield self._fall_back(pages[0], scores)
                else:
                    yield from (Reading(names, str(self._device)) for names in self._reader.decode(pages, scores))

    def _score(self, pages: Sequence[EncodedPage]) -> list[_Scored]:
        if len(pages[0].passage) > self._token_budget and self._bundle.architecture != "cognn":
            return [(pages, TOO_LONG)]
        return self._score_halving(pages, self._batch_tokens)

    def _score_halving(self, pages: Sequence[EncodedPage], batch_tokens: int) -> list[_Scored]:
        try:
            return [(pages, self._reader.score(pages, batch_tokens))]
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        # Outside the handler, whose traceback would keep the batch's tensors alive.
        torch.cuda.empty_cache()
        if half := len(pages) // 2:
            return self._score_halving(pages[:half], batch_tokens) + self._score_halving(pages[half:], batch_tokens)
        if (tokens := min(batch_tokens, len(pages[0].passage))) > SECTION_PIECES:
            return self._score_halving(pages, tokens // 2)
        return [(pages, OUT_OF_MEMORY)]

    def _fall_back(self, page: EncodedPage, reason: str) -> Reading:
        if self._fallback is None:
            return Reading(None, str(self._device), reason)
        return replace(next(self._fallback.read([page.tokens.text])), problem=reason)

    @cached_property
    def _fallback(self) -> "Recognizer | None":
        if not self._fallback_bundles:
            return None
        return Recognizer(self._fallback_bundles, "cpu", precision=self._precision)
