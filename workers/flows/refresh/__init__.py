"""Schedules: when they are due, and the flow that each turn runs."""
