"""XLM-R's SentencePiece vocabulary, for scripts with spaces and without."""

import json
import re
from collections import Counter
from dataclasses import replace

import numpy as np
from tokenizers import Tokenizer

from namerec_core.models.inputs import INSIDE_TOKEN, Passage, Vocabulary, character_shape
from namerec_core.names.scripts import CYRILLIC, HAN, HANGUL, KANA, UNSPACED, has_east_asian
from namerec_core.names.tokens import Tokens

_WORD_START = "\u2581"
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_LATIN = "A-Za-z\u00c0-\u024f\u1e00-\u1eff"
# How many of each script's pieces a bundle has room for. A letter alone is kept in any case.
_KEPT = {
    re.compile(f"[{_LATIN}]+"): 34_000,
    re.compile(f"[{CYRILLIC}]+"): 8_000,
    re.compile(f"[{HAN}{KANA}\u3005\u30fc]+"): 8_000,
    re.compile(f"[{HANGUL}]+"): 4_000,
}
_ALWAYS_KEPT = re.compile(rf"<.+>|\d{{1,4}}|[\0-\u04ff\u1e00-\u25ff\u3000-\u30ff\uff00-\uffef{HANGUL}]?")
_OTHER_CYRILLIC = re.compile("[\u0402\u0403\u0405\u0408-\u040f\u0452\u0453\u0455\u0458-\u048f\u0492-\u04ff]")


class MultilingualVocabulary(Vocabulary):
    """A name may end inside a piece of Japanese or Korean. So each character is a token, with the piece it is in."""

    markers = ("<s>", "</s>", "<unk>", "<pad>")

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer)
        self._word_start = self._id(_WORD_START)

    def encode(self, tokens: Tokens) -> Passage:
        passage = super().encode(tokens)
        if not has_east_asian(tokens.text):
            return passage
        pieces, shapes, spacings = passage.pieces.copy(), passage.shapes.copy(), passage.spacings.copy()
        first_pieces = np.cumsum(passage.n_pieces) - passage.n_pieces
        runs = list(_UNSPACED_RUN.finditer(tokens.text))
        encodings = self.tokenizer.encode_batch([run[0] for run in runs], add_special_tokens=False)
        for run, encoding in zip(runs, encodings, strict=True):
            first = int(tokens.starts.searchsorted(run.start()))
            shapes[first : first + len(run[0])] = list(map(character_shape, run[0]))
            for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
                pieces[first_pieces[first + start : first + end]] = piece
                spacings[first + start + 1 : first + end] = INSIDE_TOKEN
        return replace(passage, pieces=pieces, shapes=shapes, spacings=spacings)

    def _spelled(self, token: str) -> str:
        return token

    def _pieces(self, token: str, ids: list[int]) -> list[int]:
        return super()._pieces(token, [piece for piece in ids if piece != self._word_start])


def pruned(tokenizer: Tokenizer) -> tuple[Tokenizer, list[int]]:
    """With the likeliest pieces of the scripts that the model reads, and the ids that those had."""
    content = json.loads(tokenizer.to_str())
    entries: list[tuple[str, float]] = content["model"]["vocab"]
    counts: Counter[re.Pattern[str]] = Counter()
    kept = []
    for number in sorted(range(len(entries)), key=lambda number: -entries[number][1]):
        letters = entries[number][0].removeprefix(_WORD_START)
        script = next((script for script in _KEPT if script.fullmatch(letters)), None)
        if _ALWAYS_KEPT.fullmatch(letters):
            kept.append(number)
        elif script and not _is_of_other_language(letters) and (len(letters) == 1 or counts[script] < _KEPT[script]):
            counts[script] += len(letters) > 1
            kept.append(number)
    kept.sort()
    new_ids = {old: new for new, old in enumerate(kept)}
    content["model"] |= {"vocab": [entries[old] for old in kept], "unk_id": new_ids[content["model"]["unk_id"]]}
    content |= {"added_tokens": [], "post_processor": None}
    return Tokenizer.from_str(json.dumps(content)), kept


def _is_of_other_language(letters: str) -> bool:
    """Chinese that Japanese does not write, Cyrillic beyond Russian and Ukrainian, Latin beyond Western Europe's."""
    if re.match(f"[{HAN}]", letters):
        return letters.encode("cp932", "ignore").decode("cp932") != letters
    if re.match(f"[{_LATIN}]", letters):
        return max(letters) > "\u00ff"
    return bool(_OTHER_CYRILLIC.search(letters))
