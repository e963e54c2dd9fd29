from collections.abc import Callable

import torch
from torch import Tensor, nn

from namerec_core.training.careers.recipe import Schedule


def fit(network: nn.Module, loss: Callable[[list[int]], Tensor], n_examples: int, schedule: Schedule) -> None:
    """`loss` is of the examples with these numbers."""
    orders = (torch.randperm(n_examples) for _ in range(schedule.epochs))
    batches = [batch.tolist() for order in orders for batch in order.split(schedule.batch_size)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=schedule.weight_decay, fused=True)
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * min((step + 1) / 20, 1 - step / len(batches))
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
