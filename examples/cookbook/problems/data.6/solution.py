model = LinearRegression().fit(parcels, weight)
