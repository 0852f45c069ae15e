mean_price = priced.groupby(["city", "item"], sort=False)["price"].agg("mean").rename("mean")
