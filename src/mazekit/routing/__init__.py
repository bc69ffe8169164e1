"""Many queries on one changing map.

`router.py` is the public face. It keeps a `terrain`, which `regions` divides into connected parts,
and gives each `batch` of queries to a kernel of `solve`: see `searches` and `fringe_routes`.

There are two indexes. Where every move costs its length, the `subgoals` of the map go through
`contraction` into a `hierarchy`, which answers with next to no search. Elsewhere `landmarks` steer
the search.
"""
