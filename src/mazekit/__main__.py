"""`python -m mazekit` is the `mazekit` command."""

from mazekit.cli.main import main

main()
