"""The training loop of every network: epochs, seeds, the learning rate, early stopping and checkpoints."""

import copy
import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch

from learners.model import LearnerError, Workspace, no_progress
from learners.neural.device import Checkpoint, autocast, epoch_seed, grad_scaler, seed_everything

#: JSON values.
Scores = dict[str, Any]


@dataclass(frozen=True)
class Stopping:
    """Held-out data is scored after each epoch, and the epoch with the lowest score ``by`` is kept."""

    scores: Callable[[], Scores]
    #: Epochs without a lower score before training ends. 0 runs them all, and keeps the last.
    patience: int
    by: str = "loss"


@dataclass
class History:
    #: The epochs that were run, and the one whose weights the network holds, counted from 1.
    epochs: int = 0
    kept: int = 0
    #: Held-out scores after each epoch.
    scores: list[Scores] = field(default_factory=list)


@dataclass(frozen=True)
class Loop:
    """Trains ``network`` on the device that it is on. On a CPU the same seed gives the same weights, however
    often training is interrupted."""

    #: Shown as progress, and names the checkpoint.
    name: str
    network: torch.nn.Module
    optimizer: torch.optim.Optimizer
    #: An epoch's batches, from that epoch's seed, and the loss on one of them.
    batches: Callable[[int], Sequence[np.ndarray]]
    loss: Callable[[np.ndarray], torch.Tensor]
    epochs: int
    seed: int
    #: The factor on the learning rate after so many epochs: 1.5 is half-way through the second.
    rate: Callable[[float], float] = lambda done: 1.0
    stopping: Stopping | None = None
    #: A ``digest`` of the data and settings, so that no loop resumes another's work.
    key: str = ""

    def run(self, workspace: Workspace | None = None) -> History:
        """With a ``workspace``, report progress, save a checkpoint after each epoch, and resume from it."""
        progress = workspace.progress if workspace else no_progress
        checkpoint = self._checkpoint(workspace) if workspace else None
        state, best = checkpoint.restore() if checkpoint else ({}, {})
        history, scaler = History(**state.get("history", {})), grad_scaler(self._device)
        if state.get("scaler"):
            scaler.load_state_dict(state["scaler"])
        patience = self.stopping.patience if self.stopping else 0
        while history.epochs < min(self.epochs, history.kept + (patience or self.epochs)):
            progress(self.name, history.epochs, self.epochs)
            self._epoch(history.epochs, scaler)
            self._judge(history)
            if patience and history.kept == history.epochs:
                best = copy.deepcopy(self.network.state_dict())
            if checkpoint:
                checkpoint.save({"history": asdict(history), "scaler": scaler.state_dict()}, best)
        if best:
            self.network.load_state_dict(best)
        self.network.eval()
        progress(self.name, self.epochs, self.epochs)
        return history

    def _epoch(self, number: int, scaler: torch.amp.GradScaler) -> None:
        seed_everything(seed := epoch_seed(self.seed, number))
        batches, device = self.batches(seed), self._device
        mixed, total = autocast(device, cpu=False), torch.zeros((), device=device)
        self.network.train()
        with _denormals_flushed():
            for step, batch in enumerate(batches):
                for group in self.optimizer.param_groups:
                    group["lr"] = self.optimizer.defaults["lr"] * self.rate(number + step / len(batches))
                self.optimizer.zero_grad()
                with mixed:
                    loss = self.loss(batch)
                scaler.scale(loss).backward()
                scaler.step(self.optimizer)
                scaler.update()
                total += loss.detach()
        if not total.isfinite():
            raise LearnerError(f"{self.name} diverged: choose a lower learning rate")

    def _judge(self, history: History) -> None:
        """Count the epoch that has just ended, and say whether it is the one to keep."""
        history.epochs += 1
        if stopping := self.stopping:
            self.network.eval()
            with torch.no_grad():
                history.scores.append(stopping.scores())
        if stopping and stopping.patience:
            history.kept = int(np.argmin([scores[stopping.by] for scores in history.scores])) + 1
        else:
            history.kept = history.epochs

    def _checkpoint(self, workspace: Workspace) -> Checkpoint:
        path = workspace.checkpoints / f"{self.name.replace(' ', '-')}.safetensors"
        return Checkpoint(path, self.network, self.optimizer, digest(self.key, self.seed, self.epochs))

    @property
    def _device(self) -> torch.device:
        return next(self.network.parameters()).device


def in_batches(items: np.ndarray, size: int) -> list[np.ndarray]:
    """Batches of at most ``size``, as even as can be."""
    return np.array_split(items, math.ceil(len(items) / size))


def shuffled(items: np.ndarray, size: int) -> Callable[[int], list[np.ndarray]]:
    """A loop's ``batches``: every item once an epoch, in a new order. The loop has seeded NumPy."""
    return lambda seed: in_batches(np.random.permutation(items), size)


def digest(*values: object) -> str:
    found = hashlib.sha256()
    for value in values:
        found.update(value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode())
    return found.hexdigest()


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Unused weights decay into numbers so small that a CPU is several times slower with them."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
