import polars as pl

orders = pl.read_csv("sales.csv")
