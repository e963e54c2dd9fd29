import random

import numpy as np
import pytest

from namerec_core.errors import UsageError
from namerec_core.facts.careers.forest import Forest
from namerec_core.training.careers.examples import Question
from namerec_core.training.careers.forests import any_says_so, fit_forest
from namerec_core.training.careers.labels import read_labels
from namerec_core.training.careers.made_up import made_up_pages
from namerec_core.training.careers.recipe import ForestSettings
from namerec_core.training.careers.writing import Someone
from tests.support.crawls import write


def test_an_exported_forest_has_learned_how_traits_combine():
    answers = [[trait for trait, has in zip("abc", bits, strict=True) if has] for bits in np.ndindex(2, 2, 2)]
    holds = ["a" in traits and ("b" not in traits or "c" in traits) for traits in answers]
    page = [Question([traits], [label]) for traits, label in zip(answers, holds, strict=True)]
    settings = ForestSettings(
        n_rounds=20, n_leaves=8, learning_rate=0.5, trait_share=1, min_answers=1, l2=0, min_pages=1
    )
    forest = Forest(*fit_forest([(page, 1.0)] * 10, any_says_so, settings))
    assert (forest.scores(answers)[:, 0] > 0).tolist() == holds
    assert forest.scores([["b"]], shared=["c"]) == forest.scores([["c", "b"]])


def test_the_labels_of_made_up_pages_quote_their_text():
    random.seed(0)
    for made_up in made_up_pages([Someone("Jane", "Doe"), Someone("Ali", "Khan")], ["Aston University"], 60):
        text = made_up.page.text.casefold()
        assert "{" not in text
        assert all((label.words or "").casefold() in text for label in made_up.labels)
        assert all((label.organisation or "").casefold() in text for label in made_up.labels)


def test_a_wrong_line_of_labels_is_named(tmp_path):
    with pytest.raises(UsageError, match="line 3"):
        read_labels(write(tmp_path / "facts.txt", "# page\nA | Jane Doe | Ali Khan\nP | Jane Doe | professor\n"))
