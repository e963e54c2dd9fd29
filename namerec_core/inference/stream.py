"""Gives a stream of pages to the taggers: in batches, halved when memory runs out, and then by the fallback."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, groupby

import torch

from namerec_core.batching import batched, one_ahead
from namerec_core.inference.bundles import Bundle
from namerec_core.inference.devices import CPU, choose_dtype, fitting_batch_tokens, is_out_of_memory, where_it_fits
from namerec_core.inference.panel import Opinion, Panel, Seats
from namerec_core.inference.recognition import OUT_OF_MEMORY, TOO_LONG, Recognition
from namerec_core.inference.word_finder import SECTION_PIECES, EncodedPage
from namerec_core.names.name import Name
from namerec_core.names.scripts import cut

_STRETCH_CHARACTERS = 500_000
"""A longer page is read a stretch at a time, as its tokens and scores would take over 100 bytes a character."""

_Scored = tuple[Sequence[EncodedPage], list[Opinion] | str]
"""Pages, and their scores or the reason why there are none."""


@dataclass(frozen=True, kw_only=True)
class StreamOptions:
    device: torch.device
    precision: str
    token_budget: int
    batch_tokens: int | None
    skips_east_asian: bool
    n_sharers: int


class Stream:
    def __init__(self, seats: Seats, fallback: Bundle | None, options: StreamOptions) -> None:
        self._fallback_bundle, self._options = fallback, options
        self._token_budget, self._has_budget = options.token_budget, seats.main.traits.has_token_budget

        def load(device: torch.device) -> tuple[torch.device, Panel, int]:
            panel = Panel(
                seats, device, choose_dtype(options.precision, device), skips_east_asian=options.skips_east_asian
            )
            return device, panel, options.batch_tokens or fitting_batch_tokens(device, options.n_sharers)

        self._device, self._panel, self._batch_tokens = where_it_fits(load, options.device)

    def attempt(self, texts: Iterable[str]) -> Iterator[Recognition]:
        for are_long, group in groupby(texts, lambda text: len(text) > _STRETCH_CHARACTERS):
            attempt = partial(map, self._attempt_in_stretches) if are_long else self._attempt_whole
            yield from attempt(group)

    def _attempt_in_stretches(self, text: str) -> Recognition:
        stretches = {start: text[start:end] for start, end in cut(text, 0, len(text), _STRETCH_CHARACTERS)}
        n_pieces = accumulate(len(self._panel.encode(stretch).passage) for stretch in stretches.values())
        if self._has_budget and any(n > self._token_budget for n in n_pieces):
            return self._fall_back(text, TOO_LONG)
        names: list[Name] = []
        for start, recognition in zip(stretches, self._attempt_whole(stretches.values()), strict=True):
            if recognition.problem:
                return self._fall_back(text, recognition.problem)
            names += (
                replace(name, start_char=start + name.start_char, end_char=start + name.end_char)
                for name in recognition.names or []
            )
        return Recognition(names, str(self._device))

    def _attempt_whole(self, texts: Iterable[str]) -> Iterator[Recognition]:
        limit = min(self._batch_tokens, self._token_budget)
        batches = batched(map(self._panel.encode, texts), lambda page: len(page.passage) + 1, limit)
        # A GPU scores one batch while this thread tokenises the next and decodes the last.
        for scored in (one_ahead if self._device.type == "cuda" else map)(self._score, batches):
            for pages, scores in scored:
                if isinstance(scores, str):
                    yield self._fall_back(pages[0].tokens.text, scores)
                else:
                    yield from (Recognition(names, str(self._device)) for names in self._panel.decode(pages, scores))

    def _score(self, pages: Sequence[EncodedPage]) -> list[_Scored]:
        if self._has_budget and len(pages[0].passage) > self._token_budget:
            return [(pages, TOO_LONG)]
        return self._score_halving(pages, self._batch_tokens)

    def _score_halving(self, pages: Sequence[EncodedPage], batch_tokens: int) -> list[_Scored]:
        try:
            return [(pages, self._panel.score(pages, batch_tokens))]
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

    def _fall_back(self, text: str, reason: str) -> Recognition:
        if self._fallback is None:
            return Recognition(None, str(self._device), reason)
        return replace(next(self._fallback.attempt([text])), problem=reason)

    @cached_property
    def _fallback(self) -> "Stream | None":
        options = replace(self._options, device=CPU, batch_tokens=None)
        return Stream(Seats(self._fallback_bundle), None, options) if self._fallback_bundle else None
