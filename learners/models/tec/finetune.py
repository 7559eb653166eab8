"""Fine-tuning of the whole encoder, to tell a speaker's vote from their speeches."""

import numpy as np
import torch

from learners.model import Workspace
from learners.models.tec.examples import Examples
from learners.models.tec.settings import Settings
from learners.models.tec.training import vote_loss
from learners.neural.device import seed_everything
from learners.neural.encoder import Encoder
from learners.neural.loop import Loop, digest, shuffled


def finetune(
    encoder: Encoder,
    examples: Examples,
    labels: np.ndarray,
    settings: Settings,
    seed: int,
    workspace: Workspace,
) -> None:
    """Train ``encoder`` in place on the speakers who have a label.

    Each epoch reads one random chunk of each speaker's speeches, so memory does not grow with their length.
    """
    seed_everything(seed)
    classifier = torch.nn.Linear(encoder.size, 2).to(encoder.device)
    network = torch.nn.ModuleList([encoder, classifier])
    speeches = examples.speeches.groupby("speaker")["text"].agg(list)

    def forward(speakers: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        texts = encoder.split([" ".join(speeches[speaker]) for speaker in speakers])
        drawn = [[chunks[np.random.randint(len(chunks))]] for chunks in texts]
        return classifier(encoder(drawn)), torch.as_tensor(labels[speakers], device=encoder.device)

    Loop(
        "fine-tuning the encoder",
        network,
        torch.optim.AdamW(network.parameters(), lr=settings.finetune_rate),
        shuffled(np.flatnonzero(labels >= 0), settings.finetune_batch),
        vote_loss(forward),
        settings.finetune_epochs,
        seed,
        key=digest(settings, labels, examples.texts[0]),
    ).run(workspace)
