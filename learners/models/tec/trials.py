"""One trial of the reproduction: one model, one seed."""

import datetime as dt
import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from graphstore.snapshot import Snapshot
from learners.model import Workspace
from learners.models.tec import baselines
from learners.models.tec.examples import KEY, Examples
from learners.models.tec.finetune import finetune
from learners.models.tec.learning import Learner, Split, load_encoder, read_inputs
from learners.models.tec.network import Inputs
from learners.models.tec.settings import Settings
from learners.neural.loop import digest
from learners.reproduce import Result, Trial
from learners.tasks.member_vote.scorer import Scorer
from learners.view import View

_DAY = dt.timedelta(days=1)


def run_trial(
    snapshot: Snapshot, trial: Trial, network: Mapping[str, Any] | None, workspace: Workspace
) -> Result:
    """``network`` is the trial's changes to the paper's form, or None for a baseline."""
    name, seed = trial["name"], trial["seed"]
    shared = {key: value for key, value in trial.items() if key not in ("name", "seed")}
    study = _study(snapshot, json.dumps(shared), workspace.cache)
    if name in ("party-and-mover", "party-majority"):
        validation, test = (scorer.baselines()[name] for scorer in study.scorers)
    else:
        if network is None:
            p_yes = study.baseline(name, seed, workspace)
        else:
            p_yes = study.network(network, seed, workspace)
        members = study.examples.speakers[KEY].assign(p_yes=p_yes)
        validation, test = (scorer.summary(members) for scorer in study.scorers)
    return {
        **{key: test[key] for key in ("accuracy", "mcc", "brier", "votes")},
        "omitted": test.get("omitted", 0),
        # Of the votes cast against the party's majority, the share predicted rightly.
        "against_party_majority": test["against_party_majority"]["recall"],
        "validation": validation["accuracy"],
    }


@lru_cache(maxsize=1)
def _study(snapshot: Snapshot, shared: str, cache: Path) -> "_Study":
    """A worker prepares once what all its trials have in common."""
    return _Study(snapshot, **json.loads(shared))


class _Study:
    def __init__(
        self, snapshot: Snapshot, options: dict[str, Any], dates: list[str], first_seed: int, lookback: int
    ) -> None:
        trained, validated, tested = map(dt.date.fromisoformat, dates)
        self.view, self.options, self.first_seed = View(snapshot), options, first_seed
        self.settings = Settings.of(options)
        self.examples = Examples.of(self.view, self.view.questions(None, tested), lookback)
        self.splits = {
            name: Split.of(self.examples, self.examples.labels(self.view, validated, name), trained + _DAY)
            for name in ("paper", "party")
        }
        self.split = self.splits["paper"]
        self.scorers = [
            Scorer.for_range(snapshot, before + _DAY, end, "speakers", until=trained)
            for before, end in ((trained, validated), (validated, tested))
        ]
        self.scored = np.flatnonzero(self.examples.divisions["date"] > np.datetime64(trained))
        self._inputs: Inputs | None = None

    def network(self, changes: Mapping[str, Any], seed: int, workspace: Workspace) -> np.ndarray:
        settings = Settings.of({**self.options, "variant": "paper", **changes})
        learner = Learner(self.examples, self.inputs(workspace), settings)
        network, _ = learner.train("training", self.splits[settings.variant], seed, workspace)
        return learner.probabilities(network, self.scored)

    def baseline(self, name: str, seed: int, workspace: Workspace) -> np.ndarray:
        examples, split = self.examples, self.split
        if name == "majority":
            labels = split.labels_of(examples, split.train)
            return np.full(len(labels), labels[labels >= 0].mean())
        if name == "encoder":
            features = baselines.speech_and_motion(
                examples, split, self.inputs(workspace).vectors.cpu().numpy()
            )
        elif name == "deepwalk":
            features = sparse.hstack([self._tf_idf, baselines.deepwalk(examples, seed)], format="csr")
        else:
            features = self._tf_idf
        return baselines.mlp(features, examples, split, self.settings, seed, workspace)

    def inputs(self, workspace: Workspace) -> Inputs:
        if self._inputs is None:
            encoder = load_encoder(self.settings)
            if self.settings.finetune == "full":
                # Its checkpoint goes in the cache, so that every worker takes up the one fine-tuned encoder.
                labels = self.split.labels_of(self.examples, self.split.train)
                folder = workspace.cache / "encoders" / digest(self.settings, self.first_seed, labels)
                shared = replace(workspace, checkpoints=folder)
                finetune(encoder, self.examples, labels, self.settings, self.first_seed, shared)
            with_context = Settings.of({**self.options, "variant": "party"})
            self._inputs = read_inputs(self.view, self.examples, encoder, with_context, workspace)
        return self._inputs

    @cached_property
    def _tf_idf(self) -> sparse.csr_array:
        return baselines.tf_idf(self.examples, self.split)
