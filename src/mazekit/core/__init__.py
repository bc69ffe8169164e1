"""The model and the machinery that every other layer stands on."""
