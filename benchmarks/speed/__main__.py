"""Runs our models and their peers on the same pages and the same one core, and times the commands' start.

    python -m benchmarks.speed PAGES TRIAL_PAGES --spacy-python PYTHON

Both are labelled pages. The trial pages warm each system up and choose a peer's batch size. PYTHON has
spaCy and en_core_web_lg. The exit status is 1 if a target is missed. Run it on an idle Linux machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from namerec_core.batching import batched
from namerec_core.evaluation.metrics import tally_pages
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.training.corpora.labelled import read_labelled

SYSTEMS = {
    "bert": "dslim/bert-base-NER",
    "isbert:float32": "`isbert`",
    "ada-isbert:float32": "`ada-isbert`",
    "auto:float32": "`auto`",
    "auto:auto:512": "`auto --precision auto --batch-tokens 512`",
    "facts": "`auto`, with citations and career facts",
    "spacy": "spaCy en_core_web_lg",
    "cognn:float32": "`cognn`",
}
_CHARACTERS_A_TURN = 50_000
_EXAMPLES = Path(__file__).parents[2] / "examples"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


class Contestant:
    def __init__(self, system: str, python: str, trial: list[str]) -> None:
        core = min(os.sched_getaffinity(0))
        self._process = subprocess.Popen(
            [python, Path(__file__).with_name("contestant.py"), system],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            preexec_fn=lambda: os.sched_setaffinity(0, {core}),
            text=True,
        )
        self.batch = self._ask(trial)["batch"]
        self.seconds, self.peak_mb, self.found = 0.0, 0.0, []

    def read(self, texts: list[str]) -> None:
        result = self._ask(texts)
        self.seconds, self.peak_mb = self.seconds + result["seconds"], result["peak_mb"]
        self.found += result["found"]

    def _ask(self, texts: list[str]) -> dict[str, Any]:
        print(json.dumps(texts), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def stop(self) -> None:
        self._process.communicate()


def name_f1(pages: list[LabelledText], found: list[Any]) -> float:
    names = [
        [Name(page.text[start:end], start, end, ()) for start, end, _ in spans]
        for page, spans in zip(pages, found, strict=True)
    ]
    return tally_pages(pages, names)["name"].f1


def agreement(found: list[Any], other: list[Any]) -> float:
    """The per cent of names that have the same place and form in the other result, of the longer list."""
    ours, theirs = ({(page, *name) for page, names in enumerate(x) for name in names} for x in (found, other))
    return 100 * len(ours & theirs) / max(len(ours), len(theirs))


def seconds_of(*arguments: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "namerec_core", *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path, metavar="PAGES")
    parser.add_argument("trial", type=Path, metavar="TRIAL_PAGES")
    parser.add_argument("--spacy-python", default=sys.executable, metavar="PYTHON")
    arguments = parser.parse_args()
    pages = read_labelled(arguments.pages)
    trial = [page.text[:3000] for page in read_labelled(arguments.trial)[:20]]
    n_characters = sum(len(page.text) for page in pages)
    pythons = dict.fromkeys(SYSTEMS, sys.executable) | {"spacy": arguments.spacy_python}
    contestants = {system: Contestant(system, python, trial) for system, python in pythons.items()}
    # They take turns, so that a machine whose speed drifts treats all alike.
    for part in batched((page.text for page in pages), len, _CHARACTERS_A_TURN):
        for contestant in contestants.values():
            contestant.read(part)

    print(f"{len(pages)} pages, {n_characters:,} characters\n")
    print("| System | Characters a second | Peak MB | Name F1 |\n|---|---|---|---|")
    rates, found = {}, {}
    for system, one in contestants.items():
        one.stop()
        rates[system], found[system] = n_characters / one.seconds, one.found
        title = SYSTEMS[system] + f", batches of {one.batch}" * (system in ("spacy", "bert"))
        print(f"| {title} | {rates[system]:,.0f} | {one.peak_mb:,.0f} | {name_f1(pages, one.found):.2f} |")

    at_least = {
        "auto against spaCy": (rates["auto:float32"] / rates["spacy"], 2),
        "auto with facts against spaCy": (rates["facts"] / rates["spacy"], 1),
        "auto against bert-base": (rates["auto:float32"] / rates["bert"], 20),
        "cognn against spaCy": (rates["cognn:float32"] / rates["spacy"], 3.5),
        "% of names the same in small batches": (agreement(found["auto:auto:512"], found["auto:float32"]), 99.8),
    }
    with tempfile.TemporaryDirectory() as tables:
        at_most = {
            "seconds for --help": (seconds_of("--help"), 0.5),
            "seconds to tag a page": (seconds_of("tag", min(_EXAMPLES.rglob("*.html"))), 4),
            "seconds to run on examples/": (seconds_of("run", _EXAMPLES, "--out", tables), 90),
        }
    print()
    for title, (value, target) in (at_least | at_most).items():
        print(f"{title}: {value:.2f} (at {'least' if title in at_least else 'most'} {target})")
    return int(any(v < target for v, target in at_least.values()) or any(v > target for v, target in at_most.values()))


if __name__ == "__main__":
    sys.exit(main())
