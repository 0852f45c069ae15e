"""Tables: the frames and series of pandas and Polars, as columns of plain data.

`record` is the plain form, `libraries` copies it from and to each library, and `matching`
compares two tables by their labels. `types.tables` is their entry in the table of types.
"""
