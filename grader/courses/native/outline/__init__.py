"""An assignment that was written as one notebook, on its way to being problem folders.

    finding    which files in problems/ are such notebooks
    reading    tells what each cell is, and gives an `Outline` (see `cells`)
    gaps       takes the solutions out of a cell, and finds the answers' names
    folders    writes an outline as the files of problem folders
    checks     writes the checks.py among those files

A course keeps those files in memory. `grader import` writes them to disk.
"""
