"""Users' own solvers: running them, checking their answers, and marking a class.

`answers.py` and `drawn.py` read an answer, `rules.py` follows it through the maze, and
`checking.py` gives the verdict. `function_solver.py` and `programs.py` make a solver of a user's
code. For `grade`, `submissions.py` finds them, and `running.py` runs each in a child of one of the
processes of `workers.py`.
"""
