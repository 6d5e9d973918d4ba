"""Adversaries for bandit feedback, lists, best order and self-directed play."""
