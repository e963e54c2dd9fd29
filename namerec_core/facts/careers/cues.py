"""Phrases that may give a role or a degree. Only the text around them is read further."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

# Over the first letters of the tables in cues.toml, with "z" for an ending.
_PHRASE = re.compile(r"[me]*d(?![me]*p)(?:[me]*[he]h?)?z*|[me]*(?:pe?|d|hh?)z*|[me]*ez*")
_GLUED = re.compile(r"[A-Z](?:(?<=[a-z]{5}.)|(?<=\d{4}.))")
_MOST_WORDS = 8
_SHORT = 3
_JOINTS = ("", " ", "-", "\xa0")


class Cue(NamedTuple):
    start: int
    end: int
    senses: tuple[str, ...]
    words: tuple[str, ...]
    names_a_degree: bool

    @property
    def is_plural(self) -> bool:
        return len(self.words[-1]) > 4 and self.words[-1].endswith(("s", "alumni", "faculty", "staff", "emeriti"))


class _Word(NamedTuple):
    start: int
    end: int
    letters: str
    table: str
    sense: str


def find_cues(text: str, lowered: str) -> list[Cue]:
    """`lowered` is the text in lower case, with what is not to be read blanked out."""
    cues: list[Cue] = []
    for run in _runs(text, lowered):
        for phrase in _PHRASE.finditer("".join("z" if word.table == "ending" else word.table[0] for word in run)):
            words = run[phrase.start() : phrase.end()]
            senses = tuple(word.sense for word in words if word.sense != "modifier")
            names_a_degree = any(word.table == "degree" for word in words)
            cue = Cue(words[0].start, words[-1].end, senses, tuple(word.letters for word in words), names_a_degree)
            if cues and text[cues[-1].end : cue.start] == "/" and not (names_a_degree or cues[-1].names_a_degree):
                cue = cue._replace(start=cues.pop().start)  # "Lecturer/Assistant Professor" is one post
            cues.append(cue)
    return cues


def _runs(text: str, lowered: str) -> Iterator[list[_Word]]:
    run: list[_Word] = []
    for word in _words(text, lowered):
        is_abbreviation = len(word.letters) <= _SHORT and word.table in ("degree", "head") and word.letters != "phd"
        if is_abbreviation and not text[word.start : word.start + 2].isupper() and word.letters[1:] != "sc":
            continue  # "me", "be", "Ms"
        if run and (len(run) == _MOST_WORDS or not _goes_on(run[-1], text[run[-1].end : word.start], word)):
            yield run
            run = []
        run.append(word)
    yield run


def _goes_on(last: _Word, gap: str, word: _Word) -> bool:
    """Words in a row do, and so does "Assistant Physics Professor"."""
    is_rank = last.sense in ("assistant", "associate") and word.table == "professor"
    return gap in _JOINTS or (is_rank and bool(re.fullmatch(r" \w+ ", gap)))


def _words(text: str, lowered: str) -> Iterator[_Word]:
    for start, end in pairwise([0, *(joint.start() for joint in _GLUED.finditer(text)), len(text)]):
        for found in _any_word().finditer(lowered[start:end]):
            yield _Word(start + found.start(), start + found.end(), *_looked_up(found[0]))


@lru_cache(maxsize=10_000)
def _looked_up(word: str) -> tuple[str, str, str]:
    table, sense = next(key for key, pattern in _patterns().items() if re.fullmatch(pattern, word))
    return word.replace(".", "").replace("’", "'").replace("ph d", "phd"), table, sense


@cache
def _patterns() -> dict[tuple[str, str], str]:
    tables = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
    return {
        (table, sense): "|".join(re.split(r"(?<!\\)\s+", patterns))
        for table, senses in tables.items()
        for sense, patterns in senses.items()
    }


@cache
def _any_word() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w@])(?=[a-z])(?:{'|'.join(_patterns().values())})(?:(?<=\.)|(?![\w@]))")
