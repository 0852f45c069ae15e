problem = Problem("A figure for a marker")
problem.needs("data.1")
problem.figure("overview", {"The cities can be compared": 1, "The axes are labelled": 1})
