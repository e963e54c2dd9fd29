import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from namerec_core.names.labels import UNKNOWN_FORM


def crf_loss(crf: CRF, emissions: Tensor, classes: Tensor, n_words: list[int]) -> Tensor:
    """The negative log-likelihood of those passages whose classes are all known."""
    emissions = pad_sequence(list(emissions.float().split(n_words)), batch_first=True)
    padded = pad_sequence(list(classes.split(n_words)), batch_first=True)
    filled = torch.arange(padded.shape[1]) < torch.tensor(n_words)[:, None]
    likelihood: Tensor = crf(
        emissions, padded.clamp(min=0), filled.to(padded.device, non_blocking=True), reduction="none"
    )
    return -(likelihood * (padded != UNKNOWN_FORM).all(1)).sum()
