# The pinned course is a fixture, which the pytest plugin is not to validate.
collect_ignore = ["format1"]
