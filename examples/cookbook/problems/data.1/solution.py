priced = sales.dropna()
