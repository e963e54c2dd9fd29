"""Recipe -> a trained and calibrated citation reader."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor
from torch.nn import functional as F

from namerec_core.batching import batched
from namerec_core.evaluation.citations import letters, read_listed_works, tally_titles, verdicts
from namerec_core.evaluation.metrics import Tally
from namerec_core.facts.citations.citation import WORK_KINDS
from namerec_core.facts.citations.features import N_HEADINGS, N_SPELLINGS, RESERVED_WORDS, UNKNOWN, word_of
from namerec_core.facts.citations.reader import CitationReader, log_odds
from namerec_core.facts.citations.tokens import tokenize
from namerec_core.inference.recognizer import Recognizer
from namerec_core.models.citations.network import CitationNetwork, NetworkConfig
from namerec_core.models.citations.scheme import Field
from namerec_core.storage.config_files import checked, read_toml
from namerec_core.training.bert import load_bert
from namerec_core.training.citations.examples import NO_KIND, Example, example_of
from namerec_core.training.citations.marked import MarkedPage
from namerec_core.training.citations.material import Material
from namerec_core.training.citations.real_pages import read_documents, read_marked_pages, with_names
from namerec_core.training.recipe import Schedule, Stage
from namerec_core.training.trainer import Trainer

_UNKNOWN_WORD_RATE = 0.06
# Entries are parted at the starts of lines, so those tokens count for more.
_WEIGHT_OF_LINE_START = 6
# So do the fields that are one token of an entry, and not many.
_LONG_FIELDS = (Field.TITLE, Field.VENUE, Field.AUTHOR, Field.EDITOR)
_FIELD_WEIGHTS = torch.tensor([1.0 if field in _LONG_FIELDS else 3.0 for field in Field])


class CitationRecipe(Schedule):
    labels: str
    """Marks on real pages, relative to the recipe."""
    dev_pages: str
    dev_works: str
    """In the data folder. They choose the best epoch and calibrate; a page that shares works with them is left out."""
    n_words: PositiveInt = 24_000


class CitationCourse:
    def __init__(self, recipe: CitationRecipe, labels: Path, data: Path) -> None:
        recognizer = Recognizer.load(precision="float32")
        self._listed = read_listed_works(data / recipe.dev_works)
        self._dev = with_names(dict(read_documents(data / recipe.dev_pages, self._listed)), recognizer)
        titles = {work.title for works in self._listed.values() for work in works}
        pages = [page for page in read_marked_pages(labels, data, recognizer) if titles.isdisjoint(_titles(page))]
        self._material = Material(data, pages, recognizer)
        self.reader = _new_reader(recipe, list(self._material.epoch(recipe.stages[0], Random(recipe.seed))))
        self.model = self.reader.network

    def batches(self, stage: Stage, rng: Random) -> list[Example]:
        pages = (page for page in self._material.epoch(stage, rng) if page.page.text.strip())
        examples = [example_of(page, self.reader.vocabulary) for page in pages]
        rng.shuffle(examples)
        batches = [Example.joined(some) for some in batched(examples, lambda x: len(x.places), stage.batch_tokens)]
        is_word = np.array([word.isalpha() for word in self.reader.vocabulary])
        generator = np.random.default_rng(rng.getrandbits(32))
        for words in (batch.inputs.words for batch in batches):
            words[is_word[words] & (generator.random(len(words)) < _UNKNOWN_WORD_RATE)] = UNKNOWN
        return batches

    def loss(self, batch: Example) -> Tensor:
        places, fields, kinds = self.model(batch.inputs)
        weights = torch.from_numpy(np.where(batch.inputs.starts_line, _WEIGHT_OF_LINE_START, 0.5).astype(np.float32))
        return (
            F.cross_entropy(places, torch.from_numpy(batch.places), reduction="none") @ weights
            + F.binary_cross_entropy_with_logits(fields, torch.from_numpy(batch.fields), reduction="none").sum(0)
            @ _FIELD_WEIGHTS
            + 0.15 * F.cross_entropy(kinds, torch.from_numpy(batch.kinds), ignore_index=NO_KIND, reduction="sum")
        ) / len(batch.places)

    def score(self) -> dict[str, Tally]:
        self.model.eval()
        return {"title": tally_titles(self._listed, {key: self.reader.read(page) for key, page in self._dev.items()})}

    def calibrate(self) -> None:
        """Platt's method, on the dev pages."""
        self.model.eval()
        found = {key: self.reader.read(page, least_confidence=0.02) for key, page in self._dev.items()}
        judged = verdicts(self._listed, found)
        odds = torch.tensor([(log_odds(confidence), 1.0) for confidence, _ in judged]).reshape(-1, 2)
        is_right = torch.tensor([float(right) for _, right in judged])
        line = torch.tensor([1.0, 0.0], requires_grad=True)
        optimizer = torch.optim.Adam([line], lr=0.02)
        for _ in range(500):
            optimizer.zero_grad()
            F.binary_cross_entropy_with_logits(odds @ line, is_right, reduction="sum").backward()
            optimizer.step()
        self.reader.slope, self.reader.intercept = line.tolist()


def train(recipe: Path, data: Path, out: Path) -> None:
    plan, checkpoint = checked(CitationRecipe, read_toml(recipe), source=recipe), out / "checkpoint.pt"
    course = CitationCourse(plan, recipe.parent / plan.labels, data)
    out.mkdir(parents=True, exist_ok=True)
    Trainer(course, plan, checkpoint).run()
    course.calibrate()
    course.reader.save(out)
    checkpoint.unlink()


def _titles(one: MarkedPage) -> Iterable[str]:
    return (letters(one.page.text[start:end]) for start, end, _ in one.labelled("title"))


def _new_reader(recipe: CitationRecipe, pages: list[MarkedPage]) -> CitationReader:
    counts = Counter(word for one in pages for word in set(map(word_of, tokenize(one.page).strings)))
    common = sorted((word for word in counts if counts[word] > 1), key=lambda word: (-counts[word], word))
    vocabulary = {word: number for number, word in enumerate([*RESERVED_WORDS, *common[: recipe.n_words]])}
    n_layout = example_of(pages[0], vocabulary).inputs.layout.shape[1]
    sizes = {"n_spellings": N_SPELLINGS, "n_layout": n_layout, "n_headings": N_HEADINGS, "n_kinds": len(WORK_KINDS)}
    torch.manual_seed(recipe.seed)
    network = CitationNetwork(NetworkConfig(n_words=len(vocabulary), **sizes, **recipe.model))
    with torch.no_grad():
        network.words.weight[1:] = _word_vectors(recipe.pretrained, list(vocabulary), network.config.word_width)[1:]
    return CitationReader(network, vocabulary)


def _word_vectors(pretrained: str, words: list[str], width: int) -> Tensor:
    """The mean of each word's piece vectors, along their main axes."""
    bert, vocabulary = load_bert(pretrained)
    pieces = bert.embeddings.word_embeddings.weight
    encoded = vocabulary.tokenizer.encode_batch(words, add_special_tokens=False)
    vectors = F.normalize(torch.stack([pieces[one.ids or [0]].mean(0) for one in encoded]))
    vectors -= vectors.mean(0)
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:width].T
    scaled: Tensor = 0.4 * vectors / vectors.std()
    return scaled
