"""Text -> names: the choice of model, batching, and the fallback."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch

from namerec_core.batching import batched
from namerec_core.models.bundle import load_tagger
from namerec_core.models.catalog import AUTO, DEFAULT_TOKEN_BUDGET, Bundle, find_bundles
from namerec_core.models.devices import choose_device, is_out_of_memory
from namerec_core.models.reader import SECTION_PIECES, EncodedPage, Reader
from namerec_core.models.reading import OUT_OF_MEMORY, TOO_LONG, Reading
from namerec_core.names.name import Name

_BATCH_TOKENS = {"cpu": 8_192, "cuda": 131_072}


class Recognizer:
    """Finds person names in texts. Get one from `Recognizer.load`."""

    def __init__(self, bundles: Sequence[Bundle], device: str, token_budget: int, batch_tokens: int | None) -> None:
        self._bundle, *self._fallback_bundles = bundles
        self._device = choose_device(device)
        self._reader = Reader(load_tagger(self._bundle).to(self._device), model=self._bundle.label)
        self._token_budget = token_budget
        self._batch_tokens = batch_tokens or _BATCH_TOKENS[self._device.type]

    @classmethod
    def load(
        cls,
        model: str | Path = AUTO,
        device: str = "auto",
        *,
        token_budget: int = DEFAULT_TOKEN_BUDGET,
        batch_tokens: int | None = None,
    ) -> "Recognizer":
        """`model` is auto, ada-isbert, isbert, cognn or the folder of a bundle.

        With `auto`, CogNN reads a text that has more than `token_budget` word pieces, or that
        Ada-IsBERT has no memory for. A model asked for by name never falls back.
        """
        return cls(find_bundles(model), device, token_budget, batch_tokens)

    def recognize(self, texts: Iterable[str]) -> list[list[Name]]:
        """For each text, its names in order. Raises an error for a text that no model could read."""
        if isinstance(texts, str):
            raise TypeError("recognize takes a list of texts; for one text, write recognize([text])[0]")
        return [reading.names_or_raise(f"text {number}") for number, reading in enumerate(self.read(texts))]

    def read(self, texts: Iterable[str]) -> Iterator[Reading]:
        """Like `recognize`, but a batch at a time, and it reports a text that failed instead of raising."""
        pages = map(self._reader.encode, texts)
        for batch in batched(pages, lambda page: len(page.passage) + 1, min(self._batch_tokens, self._token_budget)):
            if len(batch[0].passage) > self._token_budget and self._bundle.architecture != "cognn":
                yield self._fall_back(batch[0], TOO_LONG)
            else:
                yield from self._read_halving(batch, self._batch_tokens)

    def _read_halving(self, pages: Sequence[EncodedPage], batch_tokens: int) -> list[Reading]:
        try:
            return [Reading(names, str(self._device)) for names in self._reader.read(pages, batch_tokens)]
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        # Outside the handler, whose traceback would keep the batch's tensors alive.
        torch.cuda.empty_cache()
        if half := len(pages) // 2:
            return self._read_halving(pages[:half], batch_tokens) + self._read_halving(pages[half:], batch_tokens)
        if (tokens := min(batch_tokens, len(pages[0].passage))) > SECTION_PIECES:
            return self._read_halving(pages, tokens // 2)
        return [self._fall_back(pages[0], OUT_OF_MEMORY)]

    def _fall_back(self, page: EncodedPage, reason: str) -> Reading:
        if self._fallback is None:
            return Reading(None, str(self._device), reason)
        return replace(next(self._fallback.read([page.tokens.text])), problem=reason)

    @cached_property
    def _fallback(self) -> "Recognizer | None":
        return Recognizer(self._fallback_bundles, "cpu", self._token_budget, None) if self._fallback_bundles else None
