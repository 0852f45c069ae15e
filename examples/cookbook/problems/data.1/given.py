import pandas as pd

sales = pd.read_csv("sales.csv", parse_dates=["day"])
