"""A missing price is not a price of 0."""

priced = sales.fillna(0)
