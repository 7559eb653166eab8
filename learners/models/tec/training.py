"""One training loop, with early stopping and checkpoints, for TEC, its encoder and its baselines."""

import copy
import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from learners.model import LearnerError, Workspace
from learners.neural.device import Checkpoint, autocast, epoch_seed, grad_scaler, seed_everything

#: Takes a batch of items, and gives its speakers' scores for no and yes, and their labels. -1 is no label.
Forward = Callable[[np.ndarray], tuple[torch.Tensor, torch.Tensor]]


def digest(*values: object) -> str:
    found = hashlib.sha256()
    for value in values:
        found.update(value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode())
    return found.hexdigest()


@dataclass(frozen=True)
class Loop:
    #: Shown as progress, and names the checkpoint.
    name: str
    network: torch.nn.Module
    optimizer: torch.optim.Optimizer
    forward: Forward
    batch: int
    seed: int
    #: A ``digest`` of the data and settings, so that no loop resumes another's work.
    key: str

    def run(
        self, items: np.ndarray, held_out: np.ndarray, epochs: int, patience: int, workspace: Workspace
    ) -> dict[str, Any]:
        """Train on ``items``, and keep the epoch with the least loss on ``held_out``, or else the last."""
        path = workspace.checkpoints / f"{self.name.replace(' ', '-')}.safetensors"
        checkpoint = Checkpoint(
            path, self.network, self.optimizer, digest(self.key, self.seed, items, held_out)
        )
        state, best = checkpoint.restore()
        state = state or {"epoch": 0, "best_epoch": 0, "loss": None}
        scaler = grad_scaler(self._device)
        while state["epoch"] < min(epochs, state["best_epoch"] + patience):
            self.epoch(items, state["epoch"], scaler)
            state["epoch"] += 1
            loss = self._held_out_loss(held_out) if len(held_out) else None
            if loss is None or state["loss"] is None or loss < state["loss"]:
                state |= {"best_epoch": state["epoch"], "loss": loss}
                best = copy.deepcopy(self.network.state_dict()) if len(held_out) else {}
            checkpoint.save(state, best)
            workspace.progress(self.name, state["epoch"], epochs)
        if best:
            self.network.load_state_dict(best)
        self.network.eval()
        return state

    def epoch(self, items: np.ndarray, number: int, scaler: torch.amp.GradScaler) -> None:
        seed_everything(epoch_seed(self.seed, number))
        self.network.train()
        for batch in self.batches(np.random.permutation(items)):
            self.optimizer.zero_grad()
            loss = self._loss(batch, "mean")
            if not loss.isfinite():
                raise LearnerError(f"{self.name} diverged: choose a lower learning rate")
            scaler.scale(loss).backward()
            scaler.step(self.optimizer)
            scaler.update()

    def _held_out_loss(self, items: np.ndarray) -> float:
        self.network.eval()
        with torch.no_grad():
            return sum(self._loss(batch, "sum").item() for batch in self.batches(items))

    def _loss(self, batch: np.ndarray, reduction: str) -> torch.Tensor:
        with autocast(self._device, cpu=False):
            logits, labels = self.forward(batch)
        return functional.cross_entropy(logits.float(), labels, ignore_index=-1, reduction=reduction)

    def batches(self, items: np.ndarray) -> list[np.ndarray]:
        return np.array_split(items, math.ceil(len(items) / self.batch))

    @property
    def _device(self) -> torch.device:
        return next(self.network.parameters()).device
