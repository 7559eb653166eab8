import dataclasses

import numpy as np
import pytest
import torch

from learners.model import LearnerError
from learners.neural.device import seed_everything
from learners.neural.loop import Loop, Stopping, shuffled

INPUTS = torch.linspace(-1, 1, 24).view(8, 3)


def loop(seed=0, scores=None, patience=2, **changes):
    """``scores`` are the held-out losses that are still to come."""
    seed_everything(seed)
    network = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(3, 1))
    made = Loop(
        "toy network",
        network,
        torch.optim.Adam(network.parameters(), 0.1),
        shuffled(np.arange(8), 4),
        lambda batch: (network(INPUTS[batch]) - 1).square().mean(),
        epochs=6,
        seed=seed,
        rate=lambda done: 0.9**done,
        stopping=Stopping(lambda: {"loss": scores.pop(0)}, patience) if scores else None,
    )
    return dataclasses.replace(made, **changes)


def weights(trained, workspace=None):
    trained.run(workspace)
    return [values.tolist() for values in trained.network.parameters()]


def test_the_seed_decides_the_weights():
    assert weights(loop()) == weights(loop()) != weights(loop(seed=1))


def test_the_rate_follows_its_schedule_step_by_step():
    made, rates = loop(epochs=2, rate=lambda done: 1 - done / 2), []
    made.optimizer.register_step_pre_hook(lambda optimizer, *_: rates.append(optimizer.param_groups[0]["lr"]))

    made.run()

    assert rates == pytest.approx([0.1, 0.075, 0.05, 0.025])


@pytest.mark.parametrize(("patience", "epochs", "kept"), [(2, 4, 2), (3, 6, 5), (0, 6, 6)])
def test_the_best_epoch_is_kept_unless_there_is_no_patience(patience, epochs, kept):
    made = loop(scores=[3, 2, 2, 4, 1, 5], patience=patience)

    history = made.run()

    assert (history.epochs, history.kept, len(history.scores)) == (epochs, kept, epochs)
    assert [values.tolist() for values in made.network.parameters()] == weights(loop(epochs=kept))
    assert not made.network.training


@pytest.mark.parametrize("stop_at", [1, 3, 6])
@pytest.mark.parametrize("scores", [[], [3, 2, 2, 1, 4, 5]])
def test_an_interrupted_loop_resumes_and_ends_the_same(workspace, stop_at, scores):
    def interrupt(step, done, total):
        if done == stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loop(scores=list(scores)).run(dataclasses.replace(workspace, progress=interrupt))
    reported = []
    watched = dataclasses.replace(workspace, progress=lambda step, done, total: reported.append(done))

    resumed = weights(loop(scores=[*scores[stop_at:], 9] if scores else None), watched)

    assert resumed == weights(loop(scores=list(scores)))
    assert reported == list(range(stop_at, 7))


@pytest.mark.parametrize("other", [{"key": "other", "rate": lambda done: 2}, {"seed": 1}, {"epochs": 3}])
def test_another_loops_checkpoint_is_ignored(workspace, other):
    loop().run(workspace)

    assert weights(loop(**other), workspace) == weights(loop(**other))


def test_a_loop_that_diverges_says_so_and_saves_nothing(workspace):
    with pytest.raises(LearnerError, match="toy network diverged"):
        loop(rate=lambda done: 1e30).run(workspace)

    assert not workspace.checkpoints.exists()
    assert np.float32(1e-40) * np.float32(0.5) > 0
