"""How far a bill will get: the questions, their labels, the baselines and the scores."""
