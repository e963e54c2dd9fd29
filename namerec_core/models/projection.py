import torch
from torch import Tensor


def principal_components(vectors: Tensor, width: int) -> Tensor:
    centred = vectors - vectors.mean(0)
    reduced: Tensor = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
    return 0.5 * reduced / reduced.std()
