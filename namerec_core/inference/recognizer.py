"""Text -> names: which model reads what."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import tee
from pathlib import Path

from namerec_core.batching import batched
from namerec_core.inference.bundles import AUTO, DEFAULT_TOKEN_BUDGET, Bundle, find_bundles
from namerec_core.inference.character_finder import LatticeReader
from namerec_core.inference.devices import choose_device
from namerec_core.inference.recognition import Reading
from namerec_core.inference.stream import StreamOptions, StreamReader
from namerec_core.inference.weights import load_lattice
from namerec_core.names.name import Name
from namerec_core.names.scripts import has_east_asian, without_east_asian_lines

_CHINESE_BATCH = 8_192
_CHARACTERS_AHEAD = 200_000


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
        self._device = choose_device(device)
        self._lattice = next((bundle for bundle in bundles if bundle.architecture == "lattice"), None)
        options = StreamOptions(
            device=self._device,
            precision=precision,
            token_budget=token_budget,
            batch_tokens=batch_tokens,
            skips_east_asian=self._lattice is not None,
        )
        tagger, fallback, *_ = [*(bundle for bundle in bundles if bundle is not self._lattice), None, None]
        self._english = StreamReader(tagger, fallback, options) if tagger else None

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
        """`model` is auto, ada-isbert, isbert, cognn, lattice or the folder of a bundle.

        With `auto`, the lattice model reads Chinese passages and Ada-IsBERT the rest; CogNN takes over a
        text that has more than `token_budget` word pieces, or that there is no memory for. A model asked
        for by name works alone. `precision` is auto, the fastest that the device has, or float32.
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
        if self._english is None:
            return (Reading(names, str(self._device)) for names in self._read_chinese(texts))
        if self._lattice is None:
            return self._english.read(texts)
        for_english, for_chinese = tee(texts)
        english = self._english.read(map(without_east_asian_lines, for_english))
        return map(_combined, english, self._read_chinese(for_chinese))

    def _read_chinese(self, texts: Iterable[str]) -> Iterator[list[Name]]:
        for batch in batched(texts, lambda text: len(text) + 1, _CHARACTERS_AHEAD):
            if any(map(has_east_asian, batch)):
                yield from self._chinese.read(batch, _CHINESE_BATCH)
            else:
                yield from ([] for _ in batch)

    @cached_property
    def _chinese(self) -> LatticeReader:
        """Loaded when first needed: most crawls have little Chinese."""
        assert self._lattice
        return LatticeReader(load_lattice(self._lattice).to(self._device), model=self._lattice.label)


def _combined(english: Reading, chinese: list[Name]) -> Reading:
    """Where two names overlap, as with the initial in 约翰·F·肯尼迪, the one that starts first stays."""
    if english.names is None or not chinese:
        return english
    names: list[Name] = []
    for name in sorted(english.names + chinese, key=lambda name: name.start_char):
        if not names or names[-1].end_char <= name.start_char:
            names.append(name)
    return replace(english, names=names)
