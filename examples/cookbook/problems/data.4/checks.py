problem = Problem("Totals in Polars")
problem.value("units_sold")
