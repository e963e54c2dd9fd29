"""Chinese corpora: a character and its BMES or BIO tag on each line, and an empty line after a sentence."""

import re
from itertools import groupby
from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.names.entities import PERSON_TYPES, Entity, EntitySentence
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.names.scripts import HAN_RUN
from namerec_core.training.corpora.files import is_collection, read_files

# Weibo has the character's place in its word after it.
_ROW = re.compile(r"(?i)(.)\S*\s+(?:O|([BIMES])-(\S+))\s*")


def has_character_columns(path: Path) -> bool:
    if is_collection(path):
        return False
    rows = list(filter(str.strip, _lines(path)[:1000]))
    return 3 * sum(HAN_RUN.match(row) is not None for row in rows) > len(rows)


def read_character_columns(path: Path) -> list[EntitySentence]:
    sentences = []
    for has_rows, rows in groupby(enumerate(_lines(path), 1), key=lambda row: bool(row[1].strip())):
        if has_rows:
            sentences.append(_sentence([_row(line, f"{path}, line {number}") for number, line in rows]))
    return sentences


def as_labelled_text(sentence: EntitySentence) -> LabelledText:
    persons = (entity for entity in sentence.entities if entity.kind in PERSON_TYPES)
    return LabelledText(sentence.text, [Name(sentence.text[start:end], start, end, ()) for start, end, *_ in persons])


def _lines(path: Path) -> list[str]:
    [(_, content)] = read_files(path)
    try:
        return re.split(r"\r\n?|\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: not UTF-8 at byte {error.start}; save it as UTF-8") from error


def _row(line: str, place: str) -> tuple[str, str, str]:
    if not (row := _ROW.fullmatch(line)):
        raise UsageError(f"{place}: expected a character and a tag such as O or B-PER, not {line[:40]!r}")
    return row[1], (row[2] or "O").upper(), (row[3] or "").upper()


def _sentence(rows: list[tuple[str, str, str]]) -> EntitySentence:
    entities: list[Entity] = []
    open_kind = None
    for place, (_, tag, kind) in enumerate(rows):
        if tag in "IME" and kind == open_kind:
            entities[-1] = entities[-1]._replace(end=place + 1)
        elif tag != "O":
            entities.append(Entity(place, place + 1, kind))
        open_kind = kind if tag in "BIM" else None
    return EntitySentence("".join(character for character, _, _ in rows), entities)
