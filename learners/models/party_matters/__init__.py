"""Party Matters: votes from a bill's text, its sponsors' parties, and a vector for each member."""
