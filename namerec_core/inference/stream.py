"""Reads a stream of pages with one tagger: in batches, halved when memory runs out, and then by the fallback."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, groupby

import torch

from namerec_core.batching import batched, one_ahead
from namerec_core.inference.bundles import Bundle
from namerec_core.inference.devices import choose_dtype, fitting_batch_tokens, is_out_of_memory
from namerec_core.inference.recognition import OUT_OF_MEMORY, TOO_LONG, Reading
from namerec_core.inference.weights import load_tagger
from namerec_core.inference.word_finder import SECTION_PIECES, EncodedPage, Reader
from namerec_core.models.crf import Floats
from namerec_core.names.name import Name
from namerec_core.names.scripts import cut

_STRETCH_CHARACTERS = 500_000
"""A longer page is read a stretch at a time, as its tokens and scores would take over 100 bytes a character."""

_Scored = tuple[Sequence[EncodedPage], Floats | str]
"""Pages, and their scores or the reason why there are none."""


@dataclass(frozen=True, kw_only=True)
class StreamOptions:
    device: torch.device
    precision: str
    token_budget: int
    batch_tokens: int | None
    skips_east_asian: bool


class StreamReader:
    def __init__(self, bundle: Bundle, fallback: Bundle | None, options: StreamOptions) -> None:
        self._fallback_bundle, self._options = fallback, options
        self._device, self._token_budget = options.device, options.token_budget
        self._has_budget = bundle.architecture != "cognn"
        tagger = load_tagger(bundle).for_reading(self._device, choose_dtype(options.precision, self._device))
        self._reader = Reader(tagger, model=bundle.label, skips_east_asian=options.skips_east_asian)
        self._batch_tokens = options.batch_tokens or fitting_batch_tokens(self._device)

    def read(self, texts: Iterable[str]) -> Iterator[Reading]:
        for are_long, group in groupby(texts, lambda text: len(text) > _STRETCH_CHARACTERS):
            read = partial(map, self._read_in_stretches) if are_long else self._read_whole
            yield from read(group)

    def _read_in_stretches(self, text: str) -> Reading:
        stretches = {start: text[start:end] for start, end in cut(text, 0, len(text), _STRETCH_CHARACTERS)}
        n_pieces = accumulate(len(self._reader.encode(stretch).passage) for stretch in stretches.values())
        if self._has_budget and any(n > self._token_budget for n in n_pieces):
            return self._fall_back(text, TOO_LONG)
        names: list[Name] = []
        for start, reading in zip(stretches, self._read_whole(stretches.values()), strict=True):
            if reading.problem:
                return self._fall_back(text, reading.problem)
            names += (
                replace(name, start_char=start + name.start_char, end_char=start + name.end_char)
                for name in reading.names or []
            )
        return Reading(names, str(self._device))

    def _read_whole(self, texts: Iterable[str]) -> Iterator[Reading]:
        limit = min(self._batch_tokens, self._token_budget)
        batches = batched(map(self._reader.encode, texts), lambda page: len(page.passage) + 1, limit)
        # A GPU scores one batch while this thread tokenises the next and decodes the last.
        for scored in (one_ahead if self._device.type == "cuda" else map)(self._score, batches):
            for pages, scores in scored:
                if isinstance(scores, str):
                    yield self._fall_back(pages[0].tokens.text, scores)
                else:
                    yield from (Reading(names, str(self._device)) for names in self._reader.decode(pages, scores))

    def _score(self, pages: Sequence[EncodedPage]) -> list[_Scored]:
        if self._has_budget and len(pages[0].passage) > self._token_budget:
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

    def _fall_back(self, text: str, reason: str) -> Reading:
        if self._fallback is None:
            return Reading(None, str(self._device), reason)
        return replace(next(self._fallback.read([text])), problem=reason)

    @cached_property
    def _fallback(self) -> "StreamReader | None":
        options = replace(self._options, device=torch.device("cpu"), batch_tokens=None)
        return StreamReader(self._fallback_bundle, None, options) if self._fallback_bundle else None
