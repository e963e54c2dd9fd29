"""The lattice model that a recipe starts from: BERT's character vectors, and jieba's dictionary as the lexicon."""

import math
import unicodedata
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

import torch

from namerec_core.errors import UsageError
from namerec_core.inference.weights import load_model
from namerec_core.models.lattice.config import LatticeConfig
from namerec_core.models.lattice.lexicon import MAX_WORD_LENGTH, Lexicon
from namerec_core.models.lattice.model import Lattice
from namerec_core.models.projection import principal_components
from namerec_core.names.chinese import SURNAMES
from namerec_core.training.bert import load_bert, word_vectors
from namerec_core.training.pretrained import checking_settings, starting_bundle
from namerec_core.training.recipe import Recipe

_LAYOUT = " \t\n"
_N_FREQUENCY_BANDS = 5
_N_WORD_LAYERS = 6


def initial_lattice(recipe: Recipe, entity_types: Sequence[str]) -> Lattice:
    if not (bundle := starting_bundle(recipe)):
        return _from_bert(recipe, entity_types)
    lattice = load_model(bundle, Lattice)
    if unknown := sorted(set(entity_types) - set(lattice.config.entity_types)):
        raise UsageError(f"{recipe.pretrained}: has no entity type {unknown[0]}; `persons_only` may help")
    return lattice


def dictionary() -> list[tuple[str, int, str]]:
    """Each word with its frequency and its part of speech, commonest first."""
    file = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    rows = map(str.split, file.read_text("utf-8").splitlines())
    return sorted(((word, int(count), tag) for word, count, tag in rows), key=lambda row: -row[1])


def _from_bert(recipe: Recipe, entity_types: Sequence[str]) -> Lattice:
    bert, vocabulary = load_bert(recipe.pretrained)
    pieces = {piece: row for piece, row in vocabulary.tokenizer.get_vocab().items() if len(piece) == 1}
    variants = _variants(set(pieces) | set(_LAYOUT))
    rows = {character: pieces[character] for character in sorted(pieces.keys() - variants.keys() - set(_LAYOUT))}
    characters = "".join(rows) + _LAYOUT + "".join(surname for surname in SURNAMES if surname not in pieces)
    words, kinds = _words(set(characters) | set(variants)) if recipe.lexicon else ([], [])

    torch.manual_seed(recipe.seed)
    with checking_settings():
        config = LatticeConfig(entity_types=entity_types, **recipe.model)
        lattice = Lattice(config, Lexicon(characters, variants, words, kinds))
        vectors = bert.embeddings.word_embeddings.weight.detach()[list(rows.values())]
        lattice.characters.weight.data *= 0.3
        lattice.characters.weight.data[1 : len(rows) + 1] = principal_components(vectors, config.character_width)
        if recipe.word_vectors and (commonest := words[: config.n_word_vectors]):
            del bert.encoder.layer[_N_WORD_LAYERS:]
            vectors = word_vectors(bert, vocabulary, commonest)
            lattice.words.weight.data[:-1] = principal_components(vectors, config.word_width)
    lattice.word_kinds.weight.data *= 0.3
    return lattice


def _variants(known: set[str]) -> dict[str, str]:
    """Traditional, full-width and capital forms of the known characters."""
    from opencc import OpenCC

    simplify = OpenCC("t2s").convert
    printable = (character for character in map(chr, range(0x10000)) if unicodedata.category(character)[0] != "C")
    plain = {character: simplify(unicodedata.normalize("NFKC", character).lower()) for character in printable}
    variants = {character: to for character, to in plain.items() if to != character and to in known}
    return {character: to for character, to in variants.items() if to not in variants} | {"\r": "\n"}


def _words(known: set[str]) -> tuple[list[str], list[int]]:
    rows = [row for row in dictionary() if 2 <= len(row[0]) <= MAX_WORD_LENGTH and known.issuperset(row[0])]
    numbers: dict[tuple[str, int, int], int] = {}
    kinds = [
        numbers.setdefault((tag, min(len(word), 4), min(int(math.log(count, 5)), _N_FREQUENCY_BANDS - 1)), len(numbers))
        for word, count, tag in rows
    ]
    return [word for word, _, _ in rows], kinds
