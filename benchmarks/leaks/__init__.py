"""The leak audit: which of the things that a model reads give a vote's result away."""
