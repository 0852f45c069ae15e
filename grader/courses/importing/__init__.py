"""`grader import`: turns notebooks of our own form, of nbgrader and of Otter into problem folders.

sources         tells which kind a file is, and gathers its data
from_nbgrader   and from_otter: each gives an outline, as our own notebooks do
writing         writes the outline's folders, and reports on them
"""
