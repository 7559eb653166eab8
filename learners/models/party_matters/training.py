"""What Party Matters trains on under either schedule, and how it is scored on the way."""

from functools import partial

import numpy as np
import torch

from learners.models.party_matters.inputs import Examples
from learners.models.party_matters.networks import Network, Svm
from learners.models.party_matters.settings import Settings
from learners.neural.loop import Loop, Scores, Stopping, digest
from learners.tasks.member_vote import metrics

_SCORING_BATCH = 64


def batches(examples: Examples, settings: Settings, seed: int) -> list[np.ndarray]:
    """The positions of each batch's votes. ``examples`` are in the order of their questions."""
    random = np.random.default_rng(seed)
    if settings.schedule == "paper":
        order = random.permutation(len(examples.yes))
        return [order[start : start + settings.batch] for start in range(0, len(order), settings.batch)]
    roll_calls = np.split(np.arange(len(examples.yes)), np.flatnonzero(np.diff(examples.question)) + 1)
    order = random.permutation(len(roll_calls))
    return [
        np.concatenate([roll_calls[row] for row in order[start : start + settings.batch]])
        for start in range(0, len(order), settings.batch)
    ]


def _scores(network: Network, examples: Examples, votes: np.ndarray) -> torch.Tensor:
    questions, row = np.unique(examples.question[votes], return_inverse=True)
    scores = network(examples.bills, questions)
    cells = torch.as_tensor(row * scores.shape[1] + examples.member[votes], device=scores.device)
    return scores.flatten().index_select(0, cells)


def _validate(network: Network, examples: Examples) -> Scores:
    questions = len(examples.bills.text)
    bounds = np.searchsorted(examples.question, np.arange(_SCORING_BATCH, questions, _SCORING_BATCH))
    parts = [_scores(network, examples, votes) for votes in np.split(np.arange(len(examples.yes)), bounds)]
    p_yes = network.probability(torch.cat(parts)).cpu().numpy()
    return metrics.summary(metrics.vote_sums(examples.question, examples.yes, p_yes, questions))


def loop(
    network: Network, examples: Examples, held_out: Examples | None, settings: Settings, seed: int
) -> Loop:
    """Runs for ``settings.epochs``, or until the Brier score on ``held_out`` stops improving."""

    def loss(votes: np.ndarray) -> torch.Tensor:
        scores = _scores(network, examples, votes).float()
        return network.loss(scores, torch.as_tensor(examples.yes[votes]).to(scores))

    # On a mean loss, this decay is the SVM's usual penalty with C = 1.
    decay = 1 / len(examples.yes) if isinstance(network, Svm) else 0
    bills = examples.bills
    data = (examples.question, examples.member, examples.yes, bills.shares, bills.kind, *bills.texts)
    return Loop(
        "validating" if held_out else "training",
        network,
        torch.optim.Adamax(network.parameters(), settings.learning_rate, weight_decay=decay, foreach=True),
        partial(batches, examples, settings),
        loss,
        settings.epochs,
        seed,
        rate=lambda done: settings.slowing ** int(done),
        stopping=Stopping(lambda: _validate(network, held_out), settings.patience, "brier")
        if held_out
        else None,
        key=digest(settings, *data),
    )
