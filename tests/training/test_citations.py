from random import Random

import numpy as np
import pytest
import torch

from namerec_core.facts.citations.assembly import Assembler
from namerec_core.facts.citations.citation import WORK_KINDS
from namerec_core.facts.citations.entries import Answers, entries_of
from namerec_core.facts.citations.reader import CitationReader, shipped_reader
from namerec_core.facts.citations.tokens import tokenize
from namerec_core.models.citations.network import CitationNetwork
from namerec_core.training.citations.examples import Example, example_of
from namerec_core.training.citations.made_up import page_of_records
from namerec_core.training.citations.marked import marked, parsed
from namerec_core.training.citations.references import read_anystyle, read_grobid
from namerec_core.training.corpora.bibliographies import Person, Publication
from tests.support.crawls import write

WORK = Publication([Person(("Jane",), ("Doe",)), Person(("R",), ("Roe",))], "Heat & light", "Nature", "1999", "article")
ENTRY = marked("article", f"{marked('name', 'J. Doe')}. <i>{marked('title', 'Heat')}</i>. {marked('year', '1999')}")


def made_up(seed):
    return page_of_records(lambda _kind, _rng: WORK, ["Home"], Random(seed))


def texts(one, label):
    return [one.page.text[start:end] for start, end, _ in sorted(one.labelled(label))]


def test_an_edit_moves_marks_names_and_layout_along():
    one = parsed(f"<p>Cut this<p>{ENTRY}")
    [(start, end, _)] = one.labelled("title")
    one = one.edited([(0, len("Cut this\n\n"), ""), (start, end, "On light")])
    [emphasis], [name], [block] = one.page.document.emphases, one.page.mentions, one.page.document.blocks
    assert [one.page.text[x.start_char : x.end_char] for x in (emphasis, name, block)] == [
        "On light",
        "J. Doe",
        "J. Doe. On light. 1999",
    ]
    assert (texts(one, "title"), texts(one, "year")) == (["On light"], ["1999"])


def test_the_right_answers_decode_to_the_marked_titles_in_every_made_up_layout():
    n_titles = 0
    for one in map(made_up, range(60)):
        _, places, fields, kinds = example_of(one, {})
        answers = Answers(np.eye(3)[places], 20 * fields - 10, np.eye(len(WORK_KINDS))[kinds.clip(min=0)])
        tokens = tokenize(one.page)
        citations = Assembler(tokens, answers, list(entries_of(answers, tokens.starts_line))).citations()
        titles = [citation.title for citation in citations if citation.title]
        assert [title in found for title, found in zip(texts(one, "title"), titles, strict=True)] == [True] * len(
            titles
        )
        n_titles += len(titles)
    assert n_titles > 200


def test_gradients_reach_all_weights_and_a_saved_reader_reads_the_same(tmp_path):
    shipped = shipped_reader()
    network = CitationNetwork(shipped.network.config)
    batch = Example.joined([example_of(made_up(seed), shipped.vocabulary) for seed in range(3)])
    torch.cat(network(batch.inputs), 1).square().sum().backward()
    assert [name for name, weight in network.named_parameters() if not weight.grad.any()] == []
    shipped.save(tmp_path)
    pages = [made_up(seed).page for seed in range(3)]
    assert list(map(CitationReader.load(tmp_path).read, pages)) == list(map(shipped.read, pages)) != [[]] * 3


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("<title>“On heat.”</title><container-title>In Proc. HEAT,</container-title>", ("On heat", "Proc. HEAT")),
        ("<container-title>On heat.</container-title><publisher>Wiley,</publisher>", ("On heat", None)),
    ],
)
def test_anystyles_fields_lose_the_punctuation_around_them(tmp_path, fields, expected):
    xml = f"<dataset><sequence><author>Doe, J.</author>{fields}<date>(1999).</date></sequence></dataset>"
    [one] = read_anystyle(write(tmp_path / "a.xml", xml))
    assert (one.field("title"), one.field("venue"), one.field("year")) == (*expected, "1999")


def test_grobids_evaluation_part_is_not_read_for_training(tmp_path):
    for part in ("corpus", "evaluation"):
        write(tmp_path / part / "a.xml", f'<x><bibl><title level="j">{part}</title> <date>1999</date></bibl></x>')
    assert [one.field("venue") for one in read_grobid(tmp_path, "corpus")] == ["corpus"]
