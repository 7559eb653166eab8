"""What is predicted. Each task owns its questions, labels, baselines and scores."""
