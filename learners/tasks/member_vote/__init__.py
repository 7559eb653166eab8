"""How each member will vote: its questions, counts, labels, baselines and scores. Labels stay in here."""
