"""Settings under which each model trains in a moment, with nothing to download."""

from tests.learners.party_matters.glove import write_glove
from tests.learners.tiny_encoder import tiny_encoder

WORDS = ["support", "oppose", "welcome", "reject", "ferry", "dock", "apple", "cider", "candle", "clock"]


def quick_options(model, folder):
    return {
        "outlook": lambda: {"trees": 30, "epochs": 1},
        "party-matters": lambda: {"glove": write_glove(folder, "motion", "funding", "cut"), "epochs": 2},
        "tec": lambda: {
            "encoder": tiny_encoder(folder, WORDS),
            "epochs": 2,
            "finetune": "full",
            "finetune_epochs": 1,
        },
        "whip": lambda: {"party_trees": 60, "member_epochs": 1},
    }[model]()
