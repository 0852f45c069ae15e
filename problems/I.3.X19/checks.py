problem = Problem("The chapter's words, on one network", strand="basics", points=2)

problem.value("specimen_pre_activations")
# There are only 256 sets of eight units, so a self-check would give these away to a loop.
problem.value("specimen_saturated", practice=False)
problem.value("specimen_dead", practice=False)
problem.value("specimen_monotonic", practice=False)
