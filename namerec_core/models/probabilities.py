"""Scores -> probabilities, without torch."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Float = TypeVar("Float", bound=np.floating)


def sigmoid(logits: NDArray[Float]) -> NDArray[Float]:
    """By way of tanh, which cannot overflow."""
    probabilities: NDArray[Float] = (1 + np.tanh(logits / 2)) / 2
    return probabilities
