"""Grades the assignments of an nbgrader course. docs/nbgrader.md has the rules.

nbgrader takes seconds to import, so it reads the course once, into a `Master` of plain data:

    config, source, autotests   read the course, through nbgrader
    assignment                  follows one submission to its grade, without nbgrader
    formgrader                  writes nbgrader's gradebook.db
    markers, proof              validate the source
"""
