from random import Random

import pytest
import torch

from namerec_core.identity.features import FEATURES
from namerec_core.identity.model import IdentityModel, shipped_model
from namerec_core.storage.config_files import checked, project_folder, read_toml
from namerec_core.training.identity.fitting import Example, calibration_error, fit
from namerec_core.training.identity.trainer import Recipe


def test_a_fitted_network_gives_probabilities_and_never_falls_with_evidence_for():
    rng = Random(0)
    torch.manual_seed(0)
    rows = [(rng.random(), rng.random()) for _ in range(4000)]
    # The label does fall with the second feature, which is not allowed to show.
    examples = [Example(row, rng.random() < row[0] * (1 - row[1] / 2)) for row in rows]
    network = fit(examples, [1, 1], [8], 300)
    assert calibration_error(list(zip(network(rows), (one.label for one in examples), strict=True))) < 0.05
    low, high, also = network([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9)])
    assert low < high <= also


def test_the_calibration_error_is_the_gap_between_scores_and_outcomes():
    assert calibration_error([(0.9, True), (0.9, False), (0.0, False), (0.0, False)]) == pytest.approx(0.2)


def test_a_saved_bundle_scores_as_before_and_the_shipped_one_has_its_recipes_shape(tmp_path):
    model, file = shipped_model(), project_folder("conf") / "recipes/identity.toml"
    model.save(tmp_path)
    again, recipe = IdentityModel.load(tmp_path), checked(Recipe, read_toml(file), source=file)
    features = [[value] * len(FEATURES) for value in (0, 0.5)]
    assert (again.pairs(features), again.lexicon.surnames) == (model.pairs(features), model.lexicon.surnames)
    assert [len(bias) for _, bias in again.pairs.layers] == [*recipe.widths, 1]
    assert again.least_to_join == recipe.least_to_join
