"""Trains the lattice model and the poster's character baselines on each Chinese corpus, and times the shipped bundle.

    python -m benchmarks.chinese accuracy DATA [CORPUS...] [--out FOLDER] [--device DEVICE]
    python -m benchmarks.chinese speed DATA

`accuracy` trains one model a core and keeps them in FOLDER; the same command goes on from there. `speed` uses one core.
"""

import argparse
import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from multiprocessing import get_context
from pathlib import Path

import torch

from benchmarks.plain_lattice import plain_emissions
from namerec_core import Recognizer
from namerec_core.evaluation.entities import score_entities
from namerec_core.inference.bundles import find_bundles
from namerec_core.inference.weights import load_model
from namerec_core.models.name_model import NameModel
from namerec_core.training.chinese.course import LatticeCourse
from namerec_core.training.corpora.characters import read_character_columns
from namerec_core.training.recipe import find_recipe, read_recipe
from namerec_core.training.trainer import Trainer

TEST_FILES = {
    "zh-resume": "test.char.bmes.gz",
    "zh-weibo": "weiboNER_2nd_conll.test.gz",
    "zh-msra": "msra_test_bio.gz",
}
ROWS = {"lattice": (True, 0), "characters": (False, 0), "bigrams": (False, 100_003)}
"""Whether a row has the lexicon, and its buckets for bigrams."""
_N_TURNS, _PLAIN_SENTENCES_A_TURN = 10, 10


def f1_on_test(corpus: str, row: str, data: Path, out: Path, device: torch.device) -> float:
    result = out / f"{corpus}-{row}.json"
    if not result.exists():
        recipe, (lexicon, n_buckets) = read_recipe(find_recipe(corpus)), ROWS[row]
        recipe = recipe.model_copy(update={"lexicon": lexicon, "model": recipe.model | {"n_bigram_buckets": n_buckets}})
        course = LatticeCourse(recipe, data, device)
        out.mkdir(parents=True, exist_ok=True)
        with redirect_stdout(sys.stderr):
            Trainer(course, recipe, result.with_suffix(".checkpoint")).run()
        test = read_character_columns(data / corpus / TEST_FILES[corpus])
        result.write_text(json.dumps(score_entities(course.model, test)["all"].f1))
    return json.loads(result.read_text())


def accuracy(corpora: list[str], data: Path, out: Path, device: torch.device) -> None:
    # A lattice takes many small steps, which a second thread hardly speeds up.
    with ProcessPoolExecutor(None, get_context("spawn"), torch.set_num_threads, (1,)) as pool:
        scores = {one: [pool.submit(f1_on_test, one, row, data, out, device) for row in ROWS] for one in corpora}
        print(f"| Test F1 | {' | '.join(ROWS)} |\n|{'---|' * (len(ROWS) + 1)}")
        for corpus, row in scores.items():
            print(f"| {corpus} | {' | '.join(f'{score.result():.2f}' for score in row)} |", flush=True)


def speed(data: Path) -> bool:
    """The recogniser goes from text to names; the plain loop only computes the emissions."""
    sentences = [sentence.text for sentence in read_character_columns(data / "zh-msra" / TEST_FILES["zh-msra"])]
    recognizer, lattice = Recognizer.load("auto", "cpu"), load_model(find_bundles("lattice")[0], NameModel)
    recognizer.recognize(["王小明"])
    systems = {
        "auto": lambda part: recognizer.recognize(["\n".join(part[i : i + 30]) for i in range(0, len(part), 30)]),
        "plain loop": lambda part: [plain_emissions(lattice, sentence) for sentence in part],
    }
    characters, seconds = dict.fromkeys(systems, 0), dict.fromkeys(systems, 0.0)
    for turn in range(_N_TURNS):
        for system, read in systems.items():
            part = sentences[turn::_N_TURNS][: None if system == "auto" else _PLAIN_SENTENCES_A_TURN]
            started = time.perf_counter()
            with torch.inference_mode():
                read(part)
            seconds[system] += time.perf_counter() - started
            characters[system] += sum(map(len, part))
    ours, plain = (characters[system] / seconds[system] for system in systems)
    print(f"characters a second: {ours:,.0f} (at least 20,000); plain loop {plain:,.0f}; ratio {ours / plain:.1f} (10)")
    return ours >= max(20_000, 10 * plain)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("accuracy", "speed"))
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder that docs/training.md describes")
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help=f"some of {', '.join(TEST_FILES)}")
    parser.add_argument("--out", type=Path, default=Path("trained/chinese"), metavar="FOLDER")
    parser.add_argument("--device", type=torch.device, default="cpu", help="to train on")
    arguments = parser.parse_args()
    if arguments.what == "speed":
        torch.set_num_threads(1)
        return int(not speed(arguments.data))
    accuracy(arguments.corpora or list(TEST_FILES), arguments.data, arguments.out, arguments.device)
    return 0


if __name__ == "__main__":
    sys.exit(main())
