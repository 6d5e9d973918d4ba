"""Adversaries of thresholds and linear predictors.

One may declare `radius` and `label_bound`, the R and m that learners are told.
"""
