"""The values that cross between the judge and a student's process, and how they are compared.

`table` lists the types. Each entry, in `types/`, says how its values are packed, compared, shown
and digested. `packing`, `compare`, `describe` and `behaviour` do one of those jobs each, by
looking up every part of a value in the table.
"""
