"""The Python names that a released manual offers."""

import pkgutil

import pytest

NAMES = [
    "graphstore.records:Document",
    "graphstore.schema:MIGRATIONS",
    "graphstore.snapshot:Snapshot.load",
    "graphstore.vocabulary:CHOICES",
    "learners.counts:whip_counts",
    "learners.device:FORMAT_VERSION",
    "learners.model:MODELS",
    "learners.model:Model",
    "learners.tec.context:context",
    "learners.tec.plain:plain_logits",
    "learners.view:View",
    "learners.whip.model:FORMAT_VERSION",
    "whipgraph.demo:Size",
    "whipgraph.demo:generate",
    "whipgraph:connect",
]


@pytest.mark.parametrize("name", NAMES)
def test_it_still_imports(name):
    assert pkgutil.resolve_name(name) is not None


def test_a_moved_module_is_one_module_under_both_names():
    from learners.whip import model as released

    from learners.models.whip import model

    assert released is model
