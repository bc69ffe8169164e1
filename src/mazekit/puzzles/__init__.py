"""Mazes for people: rated, graded, shaped, or with one winding path.

`generate` comes here for `difficulty`, `shape`, `text` and `unicursal`. A `design.PuzzleDesign`
settles the cells and the entrances, from `silhouettes` that `bridges` has joined, and then has an
ordinary generator carve them, or `labyrinth`. `rating` says how hard the result is, and `grading`
chooses by that.
"""
