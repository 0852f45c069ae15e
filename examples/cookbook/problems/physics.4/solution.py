prefix = "M"
force_unit = "newton"
