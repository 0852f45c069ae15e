"""Grades the assignments of an Otter course, without Otter. docs/otter.md has the rules.

course                   the way in
source, archive, cases   read a master notebook or an autograder zip into a `Master`
markers, release         make the students' version
assignment               follows one submission to its grade
running, student_side    run its cells and the test cases
answers                  finds what the student wrote for each question
scoring, problems        turn the run into results
validation               finds faults in the master
"""
