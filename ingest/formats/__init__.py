"""Bytes to rows and trees, each through a library."""
