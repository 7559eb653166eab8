"""Outlooks: predicting and writing them back, evaluating their model, and its turn in a schedule."""
