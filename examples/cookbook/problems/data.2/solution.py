mean_price = priced.groupby(["city", "item"]).price.mean()
