units_sold = orders.group_by("item").agg(pl.col("units").sum())
