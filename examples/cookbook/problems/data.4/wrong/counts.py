"""This counts the orders. Add up their units."""

units_sold = orders.group_by("item").agg(units=pl.len())
