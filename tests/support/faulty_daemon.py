"""Spark's Python daemon, with faults that words on a page set off.

The faults are real: a SIGKILL, and an allocation that PyTorch cannot make.
"""

import os
import re
import signal
from pathlib import Path

import torch
from pyspark import daemon

from namerec_core.document import parsing
from namerec_core.inference.panel import Panel

_score, _check_markup = Panel.score, parsing.check_markup


def score(self, pages, batch_tokens):
    text = " ".join(one.tokens.text for one in pages)
    if "EXHAUST-MEMORY" in text and self._seats.main.architecture == "isbert":
        torch.empty(1 << 55)
    if "KILL-MODEL" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if (once := re.search(r"KILL-ONCE-(WORKER|EXECUTOR)", text)) and (fuses := os.environ.get("FUSES")):
        _blow(Path(fuses, once[1]))
    return _score(self, pages, batch_tokens)


def _blow(fuse):
    if fuse.exists():
        fuse.unlink()
        if fuse.name == "EXECUTOR":
            import psutil

            next(parent for parent in psutil.Process().parents() if parent.name() == "java").kill()
        os.kill(os.getpid(), signal.SIGKILL)


def check_markup(html, limits):
    if "KILL-PARSER" in html:
        os.kill(os.getpid(), signal.SIGKILL)
    return _check_markup(html, limits)


Panel.score, parsing.check_markup = score, check_markup

if __name__ == "__main__":
    daemon.manager()
