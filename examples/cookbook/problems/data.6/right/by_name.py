from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

by_name = make_column_transformer(("passthrough", ["width", "length"]))
model = make_pipeline(by_name, LinearRegression()).fit(parcels, weight)
