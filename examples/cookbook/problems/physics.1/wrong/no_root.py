"""That is the square of a speed."""

speed = 2 * g * height
