overview, axes = plt.subplots()
sales.plot.scatter("city", "price", ax=axes)
