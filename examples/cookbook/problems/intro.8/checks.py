problem = Problem("Multiple choice")
problem.choice("mutable", "ABCD")
