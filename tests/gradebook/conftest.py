collect_ignore = ["format1"]  # Its problems are a record, and need not validate.
