"""Tokens -> the numbers that both models read: word pieces, letter case and spacing."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from namerec_core.names.spelling import composed, romanised
from namerec_core.names.tokens import Tokens, is_han, is_line_break

Ints = NDArray[np.int64]

# An English vocabulary has few Chinese characters, so each also gets a learned vector, by hashing.
_N_CASES, _N_HAN_BUCKETS = 16, 2039
N_SHAPES = _N_CASES + _N_HAN_BUCKETS
GLUED, SPACE, WIDE_SPACE, TAB = range(4)
N_SPACINGS = INSIDE_TOKEN = 4
_MAX_PIECES_PER_WORD = 8
_RECORD_WIDTH = 2 + _MAX_PIECES_PER_WORD
_pack = struct.Struct(f"{_RECORD_WIDTH}i").pack
_MAX_REMEMBERED_TOKENS = 200_000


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

    def only(self, is_kept: NDArray[np.bool_]) -> "Passage":
        """Some of its tokens, as if they were the whole page."""
        pieces = self.pieces[np.repeat(is_kept, self.n_pieces)]
        of_tokens = (self.n_pieces[is_kept], self.shapes[is_kept], self.spacings[is_kept], self.is_word[is_kept])
        return Passage(pieces, *of_tokens, len(pieces))

    def distinct(self) -> tuple["Passage", Ints]:
        """Its tokens without repeats, and for each token which of those it is."""
        records = np.zeros((len(self.n_pieces), _RECORD_WIDTH), np.int32)
        records[:, 0], records[:, 1] = self.shapes, self.spacings
        places = ranges(2 + _RECORD_WIDTH * np.arange(len(records)), self.n_pieces)
        records.put(places, self.pieces + 1)
        _, firsts, which = np.unique(records.view(f"V{records[0].nbytes}")[:, 0], True, True)
        is_first = np.zeros(len(records), bool)
        is_first[firsts] = True
        return self.only(is_first), (is_first.cumsum() - 1)[firsts[which]]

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
    """A BERT WordPiece tokenizer, applied once to each distinct token."""

    # The paper's "$$" is not in BERT's vocabulary; it takes a spare entry.
    markers = ("[CLS]", "[SEP]", "[UNK]", "[unused1]")

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.size: int = tokenizer.get_vocab_size()
        self.page_start, self.line_break, self.unknown, self.continuation = map(self._id, self.markers)
        self._records: dict[str, bytes] = {}

    def encode(self, tokens: Tokens) -> Passage:
        if len(self._records) > _MAX_REMEMBERED_TOKENS:
            self._records = {}
        records = self._records
        records.update(self._new_records(list(set(tokens.strings).difference(records))))
        rows = np.frombuffer(b"".join(map(records.__getitem__, tokens.strings)), np.int32).reshape(-1, _RECORD_WIDTH)
        shapes, n_pieces, slots = rows[:, 0].astype(np.int64), rows[:, 1].astype(np.int64), rows[:, 2:]
        pieces = slots[slots >= 0].astype(np.int64)
        is_word = np.zeros(len(rows), bool)
        is_word[tokens.words] = True
        return Passage(pieces, n_pieces, shapes, _spacings(tokens), is_word, len(pieces))

    def _new_records(self, tokens: list[str]) -> Iterator[tuple[str, bytes]]:
        """A token's shape, its number of pieces, and the pieces padded with -1."""
        texts = list(map(composed, tokens))
        # The tokenizer takes no lone surrogates.
        plain = [text if text.isascii() else self._spelled(text).encode(errors="replace").decode() for text in texts]
        encodings = self.tokenizer.encode_batch_fast(plain, add_special_tokens=False)
        for token, text, encoding in zip(tokens, texts, encodings, strict=True):
            pieces = self._pieces(text, encoding.ids)
            yield token, _pack(_shape(text), len(pieces), *pieces, *[-1] * (_MAX_PIECES_PER_WORD - len(pieces)))

    def _spelled(self, token: str) -> str:
        return romanised(token)

    def _id(self, piece: str) -> int:
        if (found := self.tokenizer.token_to_id(piece)) is None:
            raise ValueError(f"the tokenizer has no {piece}, so it does not suit this architecture")
        return found

    def _pieces(self, token: str, ids: list[int]) -> list[int]:
        if is_line_break(token):
            return [self.line_break]
        return ids[: 1 if token.isdigit() else _MAX_PIECES_PER_WORD] or [self.unknown]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, one after another."""
    shifts: Ints = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    return shifts + np.arange(len(shifts))


def character_shape(character: str) -> int:
    return _N_CASES + ord(character) % _N_HAN_BUCKETS


def _shape(token: str) -> int:
    """The paper's case vector (first, all, any letter in upper case), refined by length and accents."""
    if is_han(token):
        return character_shape(token)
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
