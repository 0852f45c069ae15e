"""Grades the assignments of an nbgrader course. docs/nbgrader.md has the rules.

nbgrader takes seconds to import, so it reads the course once, into a `Master` of plain data.

    course                      the way in
    config, source, autotests   read the course, through nbgrader
    intake                      collects the submissions
    assignment                  follows one submission to its grade, without nbgrader
    autograded, formgrader      write nbgrader's folders and gradebook
    sync                        exchanges marks with that gradebook
    validation, markers         find faults in the source
"""
