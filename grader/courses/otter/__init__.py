"""Grades the assignments of an Otter course, without Otter. docs/otter.md has the rules.

course                   the way in
source, archive, cases   read a master notebook or an autograder zip into a `Master`
release                  makes the students' version
assignment, running      follow one submission to its grade
student_side             runs beside the student's code, in place of the `otter` package
written                  finds the answers that are marked by hand
validation               finds faults in the master
"""
