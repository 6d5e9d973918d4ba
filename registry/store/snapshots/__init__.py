"""Snapshots: writing one, opening a stranger's, reading every row of one, and merging it."""
