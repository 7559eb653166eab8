"""Predicting: a request is resolved to ids, then exported, predicted and written back on the workers."""
