"""Rewrites a snippet check, so that it observes beside the answer and the judge compares.

`surroundings` says what the notebook's names are. `dependence` finds the expressions that depend
on an answer. `assertions` cuts each assertion into a test, for the judge, and its operands.
`program` writes the code that each process runs, and `hiding` takes the expected values out of the
student's. Nothing here runs any code.
"""
