"""Runs flows on Celery: the app, job records, leases and worker processes. It knows no flow."""
