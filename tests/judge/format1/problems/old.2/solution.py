slope = "3 z^2"
slope_there = 3 * z0**2
primes = {2, 3, 5, 7}
is_even = True
