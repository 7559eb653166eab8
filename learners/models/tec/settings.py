"""Everything about TEC that a user can choose."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from learners.model import LearnerError
from learners.neural import DEFAULT_ENCODER

#: The default encoder runs on its lowest layers, which halves the cost of a first training on a CPU.
DEFAULT_LAYERS = 3

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "variant": "paper",
        "encoder": "google-bert/bert-base-cased",
        "pooling": "cls",
        "chunk": 512,
        "finetune": "full",
        "head": 0,
        "learning_rate": 1e-4,
        "epochs": 200,
        "patience": 20,
    }
}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    #: "paper" reads only text and the graph. "party" also sees party and mover.
    variant: Literal["paper", "party"] = "party"

    encoder: str = Field(DEFAULT_ENCODER, min_length=1)
    #: How many of the encoder's layers to run; 0 is all.
    layers: int = Field(0, ge=0)
    chunk: int = Field(128, ge=8)
    pooling: Literal["mean", "cls"] = "mean"
    #: "head" trains only a layer of size ``head`` over cached vectors. "full" first trains the encoder too.
    finetune: Literal["head", "full"] = "head"
    head: int = Field(32, ge=0)
    finetune_epochs: int = Field(7, ge=1)
    finetune_rate: float = Field(5e-5, gt=0)
    finetune_batch: int = Field(8, ge=1)

    #: Earlier debates in each graph.
    lookback: int = Field(15, ge=0)
    graph: Literal["gat", "gcn", "none"] = "gat"
    temporal: Literal["attention", "gru", "none"] = "attention"
    party_edges: bool = True
    motion_edges: bool = True
    heads: int = Field(4, ge=1)
    size: int = Field(16, ge=1)

    dropout: float = Field(0.3, ge=0, lt=1)
    weight_decay: float = Field(5e-4, ge=0)
    learning_rate: float = Field(3e-3, gt=0)
    #: Divisions in each step.
    batch: int = Field(16, ge=1)
    epochs: int = Field(40, ge=1)
    patience: int = Field(5, ge=1)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Settings from options as typed. They override those of a ``preset``."""
        options = {key.replace("-", "_"): value for key, value in options.items() if value is not None}
        preset = options.pop("preset", None)
        if preset is not None and preset not in PRESETS:
            raise LearnerError(f"tec has no preset {preset!r}: choose from {', '.join(PRESETS)}")
        options = PRESETS.get(preset, {}) | options
        if unknown := sorted(set(options) - set(cls.model_fields)):
            names = ", ".join(["preset", *cls.model_fields])
            raise LearnerError(f"tec has no option {unknown[0]!r}: choose from {names}")
        if options.get("encoder", DEFAULT_ENCODER) == DEFAULT_ENCODER:
            options.setdefault("layers", DEFAULT_LAYERS)
        try:
            return cls(**options)
        except ValidationError as error:
            fault = error.errors()[0]
            raise LearnerError(f"tec option {fault['loc'][0]}={fault['input']}: {fault['msg']}") from None
