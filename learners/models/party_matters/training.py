"""The training loop, under either schedule, with a checkpoint after every epoch."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from learners.model import Workspace
from learners.models.party_matters.inputs import Examples
from learners.models.party_matters.networks import Network, Svm
from learners.models.party_matters.settings import Settings
from learners.neural.device import Checkpoint, epoch_seed
from learners.tasks.member_vote import metrics

_SCORING_BATCH = 64


def batches(examples: Examples, settings: Settings, seed: int) -> Iterator[np.ndarray]:
    """The positions of each batch's votes. ``examples`` are in the order of their questions."""
    random = np.random.default_rng(seed)
    if settings.schedule == "paper":
        order = random.permutation(len(examples.yes))
        yield from (order[start : start + settings.batch] for start in range(0, len(order), settings.batch))
        return
    roll_calls = np.split(np.arange(len(examples.yes)), np.flatnonzero(np.diff(examples.question)) + 1)
    order = random.permutation(len(roll_calls))
    for start in range(0, len(order), settings.batch):
        yield np.concatenate([roll_calls[row] for row in order[start : start + settings.batch]])


def _scores(network: Network, examples: Examples, votes: np.ndarray) -> torch.Tensor:
    questions, row = np.unique(examples.question[votes], return_inverse=True)
    scores = network(examples.bills, questions)
    cells = torch.as_tensor(row * scores.shape[1] + examples.member[votes], device=scores.device)
    return scores.flatten().index_select(0, cells)


def optimizer_for(network: Network, examples: Examples, settings: Settings) -> torch.optim.Optimizer:
    # On a mean loss, this decay is the SVM's usual penalty with C = 1.
    decay = 1 / len(examples.yes) if isinstance(network, Svm) else 0
    return torch.optim.Adamax(network.parameters(), settings.learning_rate, weight_decay=decay, foreach=True)


def step(network: Network, optimizer: torch.optim.Optimizer, examples: Examples, votes: np.ndarray) -> None:
    scores = _scores(network, examples, votes)
    optimizer.zero_grad()
    network.loss(scores, torch.as_tensor(examples.yes[votes]).to(scores)).backward()
    optimizer.step()


@torch.no_grad()
def validate(network: Network, examples: Examples) -> dict[str, Any]:
    questions = len(examples.bills.text)
    bounds = np.searchsorted(examples.question, np.arange(_SCORING_BATCH, questions, _SCORING_BATCH))
    parts = [_scores(network, examples, votes) for votes in np.split(np.arange(len(examples.yes)), bounds)]
    p_yes = network.probability(torch.cat(parts)).cpu().numpy()
    return metrics.summary(metrics.vote_sums(examples.question, examples.yes, p_yes, questions))


def train(
    network: Network,
    examples: Examples,
    held_out: Examples | None,
    settings: Settings,
    seed: int,
    workspace: Workspace,
) -> list[dict[str, Any]]:
    """Train for ``settings.epochs``, or until ``held_out`` stops improving. Returns its scores by epoch."""
    name = "validating" if held_out else "training"
    optimizer = optimizer_for(network, examples, settings)
    key = _fingerprint(examples, settings, seed)
    checkpoint = Checkpoint(workspace.checkpoints / f"{name}.safetensors", network, optimizer, key)
    state = checkpoint.restore()[0] or {"epoch": 0, "history": []}
    history = state["history"]
    for epoch in range(state["epoch"], settings.epochs):
        if history and settings.patience and len(history) - best_epoch(history) >= settings.patience:
            break
        workspace.progress(name, epoch, settings.epochs)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * settings.slowing**epoch
        for votes in batches(examples, settings, epoch_seed(seed, epoch)):
            step(network, optimizer, examples, votes)
        if held_out:
            history.append(validate(network, held_out))
        checkpoint.save({"epoch": epoch + 1, "history": history})
    workspace.progress(name, settings.epochs, settings.epochs)
    return history


def best_epoch(history: list[dict[str, Any]]) -> int:
    """Counted from 1."""
    return int(np.argmin([scores["brier"] for scores in history])) + 1


def _fingerprint(examples: Examples, settings: Settings, seed: int) -> str:
    digest = hashlib.sha256(repr((settings, seed)).encode())
    bills = examples.bills
    for values in (examples.question, examples.member, examples.yes, bills.shares, bills.kind, *bills.texts):
        digest.update(values.tobytes())
    return digest.hexdigest()
