"""A total is not a mean."""

mean_price = priced.groupby(["city", "item"]).price.sum()
