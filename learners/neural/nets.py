"""Small neural networks that say which groups of features moved each answer. Only training needs torch."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from learners.neural.shape import Shape
from learners.trees import Examples, group_of

#: Inputs are cut off at this many standard deviations, so that one unlike any in training cannot run away.
_FARTHEST = 6


@dataclass(frozen=True)
class Weights:
    """One hidden layer of ReLUs, beside a direct path from the inputs."""

    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[float]
    direct: list[float]
    bias: float


@dataclass(frozen=True)
class Nets:
    """The mean of one or more networks. Answers are log-odds."""

    features: list[str]
    #: Those that training saw missing. Each has a second input that says so.
    gaps: list[str]
    centre: list[float]
    scale: list[float]
    models: list[Weights]

    @classmethod
    def grow(cls, examples: Examples, parts: list[np.ndarray], shape: Shape, seed: int) -> Self:
        """One network for each mask in ``parts``, trained on those rows."""
        from learners.neural.net_training import train  # Predicting needs no torch.

        features = list(examples.inputs)
        gaps = [name for name in features if examples.inputs[name].isna().any()]
        values = _compressed(examples.inputs, features, gaps)
        spread = values.std(axis=0, dtype=float)
        # An input that never varied has learned nothing, and must count for nothing.
        scale = np.where(spread > 0, 1 / (spread + 0.02), 0)
        nets = cls(features, gaps, values.mean(axis=0, dtype=float).tolist(), scale.tolist(), [])
        values = nets._standardised(values)
        for number, part in enumerate(parts):
            nets.models.append(Weights(**train(values, examples, np.flatnonzero(part), shape, seed, number)))
        return nets

    def each(self, inputs: pd.DataFrame) -> np.ndarray:
        """Models by rows."""
        values = self._standardised(_compressed(inputs, self.features, self.gaps))
        return np.stack([_answer(model, values)[0] for model in self.models])

    def explain(self, inputs: pd.DataFrame) -> pd.DataFrame:
        """Each row's answer, as a sum over groups of features and a ``base``.

        Around any row a network is linear, so each input gets its value times its slope there.
        """
        values = self._standardised(_compressed(inputs, self.features, self.gaps))
        answers, slopes = (sum(part) for part in zip(*(_answer(m, values) for m in self.models), strict=True))
        groups = pd.get_dummies([group_of(name) for name in self.features + self.gaps], dtype=float)
        terms = pd.DataFrame((values * slopes) @ groups.to_numpy(), columns=groups.columns)
        return terms.assign(base=answers - terms.sum(axis=1)) / len(self.models)

    def _standardised(self, values: np.ndarray) -> np.ndarray:
        values -= np.array(self.centre, np.float32)
        values *= np.array(self.scale, np.float32)
        return values.clip(-_FARTHEST, _FARTHEST, out=values)


def _compressed(inputs: pd.DataFrame, features: list[str], gaps: list[str]) -> np.ndarray:
    values = np.arcsinh(inputs[features].to_numpy(np.float32))
    return np.hstack([np.nan_to_num(values, copy=False), inputs[gaps].isna().to_numpy(np.float32)])


def _answer(model: Weights, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's log-odds, and their slope along each input."""
    hidden, output, direct = map(np.array, (model.hidden, model.output, model.direct))
    sums = values @ hidden.T + model.hidden_bias
    return np.maximum(sums, 0) @ output + values @ direct + model.bias, (
        (sums > 0) * output
    ) @ hidden + direct
