"""Learners of thresholds and linear predictors.

An online one knows `"nothing"` of later points, and a transductive one knows their `"multiset"`.
"""
