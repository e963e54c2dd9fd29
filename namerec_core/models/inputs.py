"""Tokens -> the numbers that both models read: word pieces, letter case and spacing."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from namerec_core.names.tokens import Tokens, is_han, is_line_break

Ints = NDArray[np.int64]

# An English vocabulary has few Chinese characters, so each also gets a learned vector, by hashing.
_N_CASES, _N_HAN_BUCKETS = 16, 2039
N_SHAPES = _N_CASES + _N_HAN_BUCKETS
GLUED, SPACE, WIDE_SPACE, TAB = range(4)
N_SPACINGS = 4
_MAX_PIECES_PER_WORD = 8


@dataclass(frozen=True)
class Passage:
    """A page, or a stretch of one. `pieces` has one value a word piece; the others one a token."""

    pieces: Ints
    n_pieces: Ints
    shapes: Ints
    spacings: Ints
    is_word: NDArray[np.bool_]
    page_length: int
    """The word pieces of the whole page."""
    starts_page: bool = True

    def __len__(self) -> int:
        return len(self.pieces)

    def cut(self, limit: int, preferred: NDArray[np.bool_]) -> list["Passage"]:
        """Stretches of at most `limit` pieces, each starting at a preferred token if one is near."""
        offsets = np.concatenate([[0], self.n_pieces.cumsum()])
        passages, start, n_tokens = [], 0, len(self.n_pieces)
        while start < n_tokens:
            stop = max(start + 1, int(offsets.searchsorted(offsets[start] + limit, "right")) - 1)
            earliest = (start + stop) // 2 + 1
            if stop < n_tokens and (near := np.flatnonzero(preferred[earliest : stop + 1])).size:
                stop = earliest + int(near[-1])
            tokens = slice(start, stop)
            passages.append(
                Passage(
                    self.pieces[offsets[start] : offsets[stop]],
                    self.n_pieces[tokens],
                    self.shapes[tokens],
                    self.spacings[tokens],
                    self.is_word[tokens],
                    self.page_length,
                    self.starts_page and start == 0,
                )
            )
            start = stop
        return passages


def concatenate(passages: Sequence[Passage]) -> Passage:
    pieces = np.concatenate([passage.pieces for passage in passages])
    return Passage(
        pieces,
        np.concatenate([passage.n_pieces for passage in passages]),
        np.concatenate([passage.shapes for passage in passages]),
        np.concatenate([passage.spacings for passage in passages]),
        np.concatenate([passage.is_word for passage in passages]),
        len(pieces),
    )


class Vocabulary:
    """A BERT WordPiece tokenizer, applied once to each distinct token of a page."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.size: int = tokenizer.get_vocab_size()
        self.page_start = self._id("[CLS]")
        self.line_break = self._id("[SEP]")
        self.unknown = self._id("[UNK]")
        # The paper's "$$" is not in BERT's vocabulary; it takes a spare entry.
        self.continuation = self._id("[unused1]")

    def encode(self, tokens: Tokens) -> Passage:
        numbers = {string: number for number, string in enumerate(dict.fromkeys(tokens.strings))}
        distinct = [unicodedata.normalize("NFC", string) for string in numbers]
        encodings = self.tokenizer.encode_batch_fast(distinct, add_special_tokens=False)
        pieces = [self._pieces(string, found.ids) for string, found in zip(distinct, encodings, strict=True)]
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        shapes = np.fromiter(map(_shape, distinct), np.int64, len(distinct))

        which = np.fromiter(map(numbers.__getitem__, tokens.strings), np.int64, len(tokens.strings))
        piece_ids = np.fromiter(chain.from_iterable(pieces), np.int64)
        piece_ids = piece_ids[ranges((lengths.cumsum() - lengths)[which], lengths[which])]
        is_word = np.zeros(len(which), bool)
        is_word[tokens.words] = True
        return Passage(piece_ids, lengths[which], shapes[which], _spacings(tokens), is_word, len(piece_ids))

    def _id(self, piece: str) -> int:
        if (found := self.tokenizer.token_to_id(piece)) is None:
            raise ValueError(f"the tokenizer has no {piece}, so it is not BERT's")
        return found

    def _pieces(self, token: str, ids: list[int]) -> list[int]:
        if is_line_break(token):
            return [self.line_break]
        return ids[: 1 if token.isdigit() else _MAX_PIECES_PER_WORD] or [self.unknown]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, one after another."""
    shifts: Ints = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    return shifts + np.arange(len(shifts))


def _shape(token: str) -> int:
    """The paper's case vector (first, all, any letter in upper case), refined by length and accents."""
    if is_han(token):
        return _N_CASES + ord(token) % _N_HAN_BUCKETS
    if not token[0].isalpha():
        return 1 if token.isdigit() else 0
    if token.isupper():
        case = 3 if len(token) == 1 else 4 if len(token) <= 3 else 5
    else:
        case = 0 if token.islower() else 1 if token.istitle() else 2 if token[0].isupper() else 6
    return 2 + 2 * case + (not token.isascii())


def _spacings(tokens: Tokens) -> Ints:
    """What stands between each token and the one before it."""
    characters = np.frombuffer(tokens.text.encode("utf-32-le", "surrogatepass"), np.uint32)
    gap_starts = np.concatenate([[0], tokens.ends])[:-1]
    spacings: Ints = np.minimum(tokens.starts - gap_starts, WIDE_SPACE)
    tabs = np.flatnonzero(characters == ord("\t"))
    spacings[tabs.searchsorted(tokens.starts) > tabs.searchsorted(gap_starts)] = TAB
    return spacings
