"""Prose with person labels in Japanese, Korean, Russian, Portuguese and German, each in its corpus's own format."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from namerec_core.names.editing import Placed, name_of
from namerec_core.names.labelling import LabelledText
from namerec_core.names.labels import Part
from namerec_core.names.name import Name
from namerec_core.training.corpora.files import read_files
from namerec_core.training.corpora.prose import read_prose
from namerec_core.training.synthetic.writing import Writer

_FACTRUEVAL_PARTS: dict[str, Part] = {"name": "First", "patronymic": "Middle", "surname": "Last"}
_HELD_OUT_EVERY = 10
_SENTENCES_PER_TEXT = 4


def read_world_prose(folder: Path, *, held_out: bool) -> dict[str, list[LabelledText]]:
    """By language. The Japanese and the Korean corpus have no test part, so every tenth text is held out."""
    whole = {
        "ja": _in_texts(list(_stockmark(folder / "ja-wikipedia/ner.json.gz"))),
        "ko": _in_texts(list(_klue(folder / "klue-ner/klue-ner-v1.1_dev.tsv.gz"))),
    }
    corpora = {
        language: [text for number, text in enumerate(texts) if (number % _HELD_OUT_EVERY == 0) == held_out]
        for language, texts in whole.items()
    }
    corpora["ru"] = list(_factrueval(folder / f"factrueval/{'testset' if held_out else 'devset'}.tar.gz"))
    corpora["pt"] = read_prose(folder / f"uner/pt_bosque-ud-{'test' if held_out else 'train'}.iob2.gz")
    if held_out:
        corpora |= {
            f"{language} PUD": read_prose(folder / f"uner/{language}_pud-ud-test.iob2.gz") for language in ("de", "ru")
        }
    return corpora


def _stockmark(path: Path) -> Iterator[LabelledText]:
    [(_, content)] = read_files(path)
    for sentence in json.loads(content):
        spans = sorted(entity["span"] for entity in sentence["entities"] if entity["type"] == "人名")
        yield _without_parts(sentence["text"], spans)


def _klue(path: Path) -> Iterator[LabelledText]:
    [(_, content)] = read_files(path)
    for sentence in content.decode().split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n") if "\t" in line and not line.startswith("##")]
        tags = "".join(tag[0] if tag.endswith("-PS") else "O" for _, tag in rows)
        if rows:
            text = "".join(character or " " for character, _ in rows)
            yield _without_parts(text, [found.span() for found in re.finditer("BI*", tags)])


def _factrueval(path: Path) -> Iterator[LabelledText]:
    files = {name: content.decode() for name, content in read_files(path, ".txt", ".spans", ".objects")}
    for stem in sorted(name.removesuffix(".objects") for name in files if name.endswith(".objects")):
        text = files[f"{stem}.txt"].replace("\r\n", "\n")
        spans = {
            row[0]: Placed(int(row[2]), int(row[2]) + int(row[3]), _FACTRUEVAL_PARTS[row[1]])
            for row in map(str.split, files[f"{stem}.spans"].splitlines())
            if row and row[1] in _FACTRUEVAL_PARTS
        }
        objects = (line.partition("#")[0].split() for line in files[f"{stem}.objects"].splitlines())
        people = (sorted(spans[one] for one in row[2:] if one in spans) for row in objects if row[1:2] == ["Person"])
        names: list[Name] = []
        for words in sorted(filter(None, people)):
            if not names or names[-1].end_char <= words[0].start:
                names.append(_with_parts(text, words))
        yield LabelledText(text, names)


def _with_parts(text: str, words: list[Placed]) -> Name:
    apart = [
        word for word, before in zip(words, [None, *words], strict=False) if not before or before.end <= word.start
    ]
    sized = [
        word._replace(size="Initial") if len(text[word.start : word.end].rstrip(".")) == 1 else word for word in apart
    ]
    return name_of(text, sized, 1, None)


def _without_parts(text: str, spans: list[tuple[int, int]]) -> LabelledText:
    return LabelledText(text, [Name(text[start:end], start, end, ()) for start, end in spans])


def _in_texts(sentences: list[LabelledText]) -> list[LabelledText]:
    texts = []
    for first in range(0, len(sentences), _SENTENCES_PER_TEXT):
        writer = Writer()
        for sentence in sentences[first : first + _SENTENCES_PER_TEXT]:
            following: list[Name | str] = [*sentence.names, "\n"]
            for between, name in zip(sentence.between_names(), following, strict=True):
                writer.write(between, name)
        texts.append(writer.finish())
    return texts
