problem = Problem("Units")
problem.number("speed", rtol=1e-4)
