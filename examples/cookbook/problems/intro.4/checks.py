problem = Problem("Reading input")
problem.snippet("read_total()", typed=[3, 4, ""])
problem.snippet("read_total()", typed=[10, -2, 7, ""], practice=False)
