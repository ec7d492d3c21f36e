"""Finds out who sent what: sorts a download into students, and their files into solutions.

`download` shows the paths as one tree. `sorter` walks it with the table in `layouts`, and finds
the people. `naming` gives each a name, and `students` gathers a solution to each problem.
"""
