"""The `mazekit` command: parse, call the library, print."""
