"""Models, baselines and evaluation: snapshot in, predictions out."""

from graphstore.former_names import keep

keep(
    __name__,
    models=("party_matters", "tec", "whip"),
    neural=("device", "geometric"),
    **{"tasks.member_vote": ("counts", "draft")},
)
