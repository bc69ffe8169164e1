"""Comparing solvers, measuring how they scale, and predicting the random ones."""
