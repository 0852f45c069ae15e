from pint import Quantity

height = Quantity(1250, "cm")
g = Quantity(9.81, "m/s^2")
