"""Scores every model on the same votes, beside the same baselines. Labels never leave this package."""
