"""Text -> names: which model reads what."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import repeat, tee
from pathlib import Path

import torch

from namerec_core.batching import batched
from namerec_core.document.document import LONGEST_TITLE
from namerec_core.inference.bundles import AUTO, DEFAULT_TOKEN_BUDGET, Bundle, find_bundles
from namerec_core.inference.character_finder import CharacterFinder
from namerec_core.inference.devices import choose_device, where_it_fits
from namerec_core.inference.panel import Seats
from namerec_core.inference.recognition import Recognition
from namerec_core.inference.stream import Stream, StreamOptions
from namerec_core.inference.weights import load_model
from namerec_core.models.architectures import Labels
from namerec_core.models.lattice.model import Lattice
from namerec_core.names.name import Name
from namerec_core.names.reading import Reading
from namerec_core.names.repairs import repaired, repaired_title
from namerec_core.names.scripts import HAN_RUN, has_east_asian, without_chinese_lines

_CHINESE_BATCH = 8_192
_CHARACTERS_AHEAD = 200_000
_JAPANESE_LINE = "\nホームページ"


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
        n_sharers: int = 1,
    ) -> None:
        """`n_sharers` is the number of processes that use the device."""
        self._device = choose_device(device)
        multilingual = next((one for one in bundles if one.traits.is_multilingual), None) if len(bundles) > 1 else None
        self._multilingual_bundle = multilingual
        taggers = [one for one in bundles if one.traits.labels is Labels.WORDS and one is not multilingual]
        tagger, fallback, *_ = [*taggers, None, None]
        self._chinese_bundle = next((one for one in bundles if one.traits.labels is Labels.CHARACTERS), None)
        options = StreamOptions(
            device=self._device,
            precision=precision,
            token_budget=token_budget,
            batch_tokens=batch_tokens,
            skips_east_asian=self._chinese_bundle is not None,
            n_sharers=n_sharers,
        )
        # A model that was fine-tuned on a user's pages knows them best, and reads all of them.
        scout = fallback if tagger and tagger.is_shipped else None
        self._words = Stream(Seats(tagger, scout, multilingual), fallback, options) if tagger else None
        self._chinese_on = cache(self._load_chinese)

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
        """`model` is auto, ada-isbert, isbert, cognn, lattice, multilingual or the folder of a bundle.

        With `auto`, the lattice model reads Chinese passages and CogNN the rest, with Ada-IsBERT where it is
        unsure, and the multilingual model where both are or the text is not English. CogNN alone reads a text that
        has more than `token_budget` word pieces, or that there is no memory for. A user's bundle takes the place
        of one of those. A model asked for by name works alone.

        `precision` is auto, the fastest that the device has, or float32.
        """
        bundles = find_bundles(model)
        return cls(bundles, device, precision=precision, token_budget=token_budget, batch_tokens=batch_tokens)

    def recognize(self, texts: Iterable[str]) -> list[list[Name]]:
        """For each text, its names in order. Raises an error for a text that no model could read."""
        if isinstance(texts, str):
            raise TypeError("recognize takes a list of texts; for one text, write recognize([text])[0]")
        return [one.names_or_raise(f"text {number}") for number, one in enumerate(self.attempt(texts))]

    def attempt(self, texts: Iterable[str], titles: Iterable[str] = repeat("")) -> Iterator[Recognition]:
        """Like `recognize`, but a batch at a time, and it reports a text that failed instead of raising.

        The title of a page helps to tell which word of its heading is the surname.
        """
        for_models, for_repairs = tee(map(Reading, texts))
        by_models = self._by_models(reading.text for reading in for_models)
        for found, reading, title in zip(by_models, for_repairs, titles, strict=False):
            if found.names is None or not (found.names or self._words):
                yield found
            else:
                yield replace(found, names=reading.on_page(repaired(reading.text, found.names, title[:LONGEST_TITLE])))

    def title_names(self, titles: Sequence[str], names_on_pages: Iterable[Sequence[Name]]) -> list[list[Name]]:
        """Some pages name their owner nowhere else. The pages of a site often share a title."""
        pages = list(zip(titles, names_on_pages, strict=True))
        texts = [title[:LONGEST_TITLE] + self._hint(title, names) for title, names in pages]
        distinct = list(dict.fromkeys(texts))
        found = dict(zip(distinct, self._by_models(distinct), strict=True))
        return [
            repaired_title(title, [name for name in found[text].names or [] if name.end_char <= len(title)], names)
            for (title, names), text in zip(pages, texts, strict=True)
        ]

    def _hint(self, title: str, names_on_page: Sequence[Name]) -> str:
        """Alone, a title such as 山田太郎 would pass for Chinese."""
        if not self._multilingual_bundle or not HAN_RUN.search(title):
            return ""
        models = {name.model for name in names_on_page if HAN_RUN.match(name.text)}
        return _JAPANESE_LINE if models == {self._multilingual_bundle.label} else ""

    def _by_models(self, texts: Iterable[str]) -> Iterator[Recognition]:
        if self._words is None:
            return (Recognition(names, str(self._device)) for names in self._chinese_names(texts))
        if self._chinese_bundle is None:
            return self._words.attempt(texts)
        for_words, for_chinese = tee(texts)
        in_words = self._words.attempt(map(without_chinese_lines, for_words))
        return map(_combined, in_words, self._chinese_names(for_chinese))

    def _chinese_names(self, texts: Iterable[str]) -> Iterator[list[Name]]:
        for batch in batched(texts, lambda text: len(text) + 1, _CHARACTERS_AHEAD):
            if any(map(has_east_asian, batch)):
                yield from where_it_fits(partial(self._find_chinese, batch), self._device)
            else:
                yield from ([] for _ in batch)

    def _find_chinese(self, texts: Sequence[str], device: torch.device) -> list[list[Name]]:
        return self._chinese_on(device).find(texts, _CHINESE_BATCH)

    def _load_chinese(self, device: torch.device) -> CharacterFinder:
        """Loaded when first needed: most crawls have little Chinese."""
        assert self._chinese_bundle
        lattice = load_model(self._chinese_bundle, Lattice).to(device)
        return CharacterFinder(lattice, model=self._chinese_bundle.label)


def _combined(english: Recognition, chinese: list[Name]) -> Recognition:
    """Where two names overlap, as with the initial in 约翰·F·肯尼迪, the one that starts first stays."""
    if english.names is None or not chinese:
        return english
    names: list[Name] = []
    for name in sorted(english.names + chinese, key=lambda name: name.start_char):
        if not names or names[-1].end_char <= name.start_char:
            names.append(name)
    return replace(english, names=names)
