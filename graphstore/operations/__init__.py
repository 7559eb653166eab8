"""whipgraph's own records of its work: jobs, runs and schedules."""
