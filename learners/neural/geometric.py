"""Import torch-geometric from here, so that it loads on every torch.

torch-geometric 2.8 passes two of its pooling classes to ``torch.jit.script`` as it is imported, and
torch 2.16 has no such function. Nothing here needs them compiled, so they stay as they are.
"""

from unittest import mock

import torch

with mock.patch.object(torch.jit, "script", lambda target: target, create=True):
    from torch_geometric.data import HeteroData
    from torch_geometric.nn import GATConv
    from torch_geometric.utils import scatter, to_dense_batch

__all__ = ["GATConv", "HeteroData", "scatter", "to_dense_batch"]
