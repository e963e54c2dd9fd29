"""What came of giving a text to a model."""

from dataclasses import dataclass

from namerec_core.errors import NamerecError
from namerec_core.names.name import Name

NAMES_VERSION = 6
"""Raise this when the same bundle would give other names: the models then read every page again."""

TOO_LONG, OUT_OF_MEMORY, WORKER_CRASHED = "too_long", "out_of_memory", "worker_crashed"
EXPLANATIONS = {
    TOO_LONG: "more word pieces than token_budget; raise it, or use the model auto or cognn",
    OUT_OF_MEMORY: "the model ran out of memory on this page alone; use the model auto or cognn",
    WORKER_CRASHED: "the Python process died on this page, twice; the usual cause is too little memory",
}


@dataclass(frozen=True)
class Recognition:
    names: list[Name] | None
    """None if no model read the text."""
    device: str | None
    problem: str | None = None
    """Why the chosen model did not read it. Any names are then the fallback's."""

    @property
    def status(self) -> str:
        return "rejected" if self.names is None else "fallback" if self.problem else "ok"

    def names_or_raise(self, source: str) -> list[Name]:
        if self.names is None:
            raise NamerecError(f"{source}: {EXPLANATIONS[self.problem or WORKER_CRASHED]}")
        return self.names
