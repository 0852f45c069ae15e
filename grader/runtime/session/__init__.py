"""The judge's side of a student process: starting it, timing it, and replaying after accidents."""
