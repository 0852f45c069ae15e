import pandas as pd
from sklearn.linear_model import LinearRegression

parcels = pd.DataFrame({"length": [1, 2, 3, 4, 5], "width": [2, 1, 4, 3, 1]})
weight = 3 * parcels.length + 2 * parcels.width
