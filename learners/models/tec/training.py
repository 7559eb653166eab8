"""How TEC, its encoder and its baselines are trained: as classifiers of speakers' votes."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from learners.neural.loop import Stopping, in_batches

#: Takes a batch of items, and gives its speakers' scores for no and yes, and their labels. -1 is no label.
Forward = Callable[[np.ndarray], tuple[torch.Tensor, torch.Tensor]]


def vote_loss(forward: Forward, reduction: str = "mean") -> Callable[[np.ndarray], torch.Tensor]:
    def loss(batch: np.ndarray) -> torch.Tensor:
        logits, labels = forward(batch)
        return functional.cross_entropy(logits.float(), labels, ignore_index=-1, reduction=reduction)

    return loss


def stopping_on(held_out: np.ndarray, forward: Forward, batch: int, patience: int) -> Stopping | None:
    """By the loss on the ``held_out`` items, if there are any."""
    if not len(held_out):
        return None
    loss = vote_loss(forward, "sum")
    return Stopping(
        lambda: {"loss": sum(loss(part).item() for part in in_batches(held_out, batch))}, patience
    )
