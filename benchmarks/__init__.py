"""Timings of mazekit beside its peers. Run them with `make bench`."""
