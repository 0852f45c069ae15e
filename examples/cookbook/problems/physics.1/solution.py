speed = ((2 * g * height) ** 0.5).to("m/s")
