priced = sales[sales.price.notna()].sort_values("city")
