"""Settings and the Celery tasks that join readers, graph and learners."""
