speed = Quantity(56.378, "km/h")
