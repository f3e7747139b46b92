"""Whole jobs, each from a data set to a result."""
