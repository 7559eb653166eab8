import numpy as np
import pandas as pd
import pytest

from learners.whip.reasons import reasons
from learners.whip.trees import Examples, Forest

RANDOM = np.random.default_rng(0)
INPUTS = pd.DataFrame(RANDOM.normal(size=(3000, 3)), columns=["side.a", "side.b", "topic.noise"])
EXAMPLES = Examples(INPUTS, (INPUTS["side.a"] + INPUTS["side.b"] > 0).to_numpy(), RANDOM.random(3000))


def grow(**parameters):
    parts = [np.arange(3000) % 3 != fold for fold in range(2)]
    return Forest.grow(EXAMPLES, parts, {"num_iterations": 15, "num_leaves": 8, **parameters})


def test_the_terms_add_up_to_the_answer_and_credit_what_matters():
    forest = grow()
    terms = forest.explain(INPUTS)
    assert terms.sum(axis=1).to_numpy() == pytest.approx(forest.predict(INPUTS))
    assert terms["side"].abs().mean() > 1
    assert terms["topic"].abs().max() < 0.05


def test_the_trees_are_the_same_on_any_number_of_threads():
    assert np.array_equal(grow(num_threads=1).each(INPUTS), grow(num_threads=2).each(INPUTS))


def test_reasons_name_the_largest_terms_with_their_sign():
    terms = pd.DataFrame({"base": [0.01, 0.0], "cosponsors": [-2.0, 0.01], "question": [0.5, 0.02]})
    assert list(reasons(terms)) == [
        ["Towards no: who has cosponsored", "Towards yes: the kind of question"],
        ["Towards yes: the kind of question"],
    ]
