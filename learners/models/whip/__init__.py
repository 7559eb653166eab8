"""The whip forecaster: boosted trees for each party's line, then for each member's departure from it."""
