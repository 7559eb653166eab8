"""The paper's baselines that are an MLP over fixed features: TF-IDF, encoder vectors, and DeepWalk."""

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from torch import nn
from torch.nn import functional

from learners.model import LearnerError, Workspace
from learners.models.tec.examples import Examples, party_codes
from learners.models.tec.learning import Split
from learners.models.tec.settings import Settings
from learners.models.tec.training import Loop, digest
from learners.neural.device import best_device, seed_everything

WORDS = 5000
HIDDEN = 100
_BATCH = 128
_RATE = 1e-3

WALKS, WALK_LENGTH, WINDOW, NODE_SIZE = 10, 20, 5, 32
_SKIP_GRAM_STEPS, _SKIP_GRAM_PAIRS = 200, 2048


def tf_idf(examples: Examples, split: Split) -> sparse.csr_array:
    """Each speaker's unigrams. The words and their weights come from the training range."""
    texts, owned = examples.texts
    try:
        counts = owned[: len(examples.speakers)] @ CountVectorizer().fit_transform(texts)
    except ValueError as error:
        raise LearnerError(f"the speeches hold no words for TF-IDF ({error})") from error
    trained = np.flatnonzero(split.labels_of(examples, split.train) >= 0)
    used_by = (counts[trained] > 0).sum(axis=0)
    counts = counts[:, np.argsort(-used_by, kind="stable")[: min(WORDS, np.count_nonzero(used_by))]]
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit(counts[trained]).transform(counts))


def speech_and_motion(examples: Examples, split: Split, vectors: np.ndarray) -> np.ndarray:
    """Each speaker's vector beside the motion's, standardised on the training range."""
    speakers = len(examples.speakers)
    features = np.hstack([vectors[:speakers], vectors[speakers + examples.speakers["division"].to_numpy()]])
    trained = features[split.labels_of(examples, split.train) >= 0]
    return (features - trained.mean(0)) / (trained.std(0) + 1e-6)


def deepwalk(examples: Examples, seed: int) -> np.ndarray:
    """Each speaker's place in the graph of party colleagues who spoke in one debate. It reads no vote."""
    seed_everything(seed)
    speakers = examples.speakers
    node = speakers.groupby(["legislator", "party"], dropna=False).ngroup().to_numpy()
    bench = pd.MultiIndex.from_arrays([speakers["division"], party_codes(speakers["party"])]).factorize()[0]
    seated = sparse.csr_array((np.ones(len(node)), (node, bench)))
    walks = torch.as_tensor(_walks(seated @ seated.T))

    nodes, contexts = (nn.Embedding(seated.shape[0], NODE_SIZE) for _ in range(2))
    for table in (nodes, contexts):
        nn.init.normal_(table.weight, std=0.1)
    optimizer = torch.optim.Adam([nodes.weight, contexts.weight], lr=0.05)
    for _ in range(_SKIP_GRAM_STEPS):
        walk, start, gap, noise = (
            torch.randint(size, (_SKIP_GRAM_PAIRS,))
            for size in (len(walks), WALK_LENGTH - WINDOW, WINDOW, seated.shape[0])
        )
        centre = nodes(walks[walk, start])
        near, far = ((centre * contexts(other)).sum(1) for other in (walks[walk, start + gap + 1], noise))
        optimizer.zero_grad()
        (functional.softplus(-near) + functional.softplus(far)).mean().backward()
        optimizer.step()
    return functional.normalize(nodes.weight.detach()).numpy()[node]


def _walks(edges: sparse.csr_array) -> np.ndarray:
    steps = [np.repeat(np.arange(edges.shape[0]), WALKS)]
    for _ in range(WALK_LENGTH - 1):
        steps.append(edges.indices[np.random.randint(edges.indptr[steps[-1]], edges.indptr[steps[-1] + 1])])
    return np.stack(steps, axis=1)


def mlp(
    features: np.ndarray | sparse.csr_array,
    examples: Examples,
    split: Split,
    settings: Settings,
    seed: int,
    workspace: Workspace,
) -> np.ndarray:
    """Train on ``split``, and give every speaker's chance of a yes."""
    seed_everything(seed)
    device = best_device()
    layers = [
        nn.Linear(features.shape[1], HIDDEN),
        nn.ReLU(),
        nn.Dropout(settings.dropout),
        nn.Linear(HIDDEN, 2),
    ]
    network = nn.Sequential(*layers).to(device)

    def forward(speakers: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        rows = features[speakers]
        dense = torch.tensor(rows if isinstance(rows, np.ndarray) else rows.toarray(), dtype=torch.float32)
        return network(dense.to(device)), torch.as_tensor(split.labels[speakers], device=device)

    optimizer = torch.optim.Adam(network.parameters(), _RATE, weight_decay=settings.weight_decay)
    loop = Loop(
        "training", network, optimizer, forward, _BATCH, seed, digest(settings, features.shape, split.labels)
    )
    train, held_out = (
        np.flatnonzero(split.labels_of(examples, part) >= 0) for part in (split.train, split.validation)
    )
    loop.run(train, held_out, settings.epochs, settings.patience, workspace)
    with torch.no_grad():
        batches = loop.batches(np.arange(len(split.labels)))
        return torch.cat([forward(batch)[0] for batch in batches]).double().softmax(1)[:, 1].cpu().numpy()
