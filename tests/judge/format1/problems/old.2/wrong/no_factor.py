"""The power comes down."""

slope_there = z0**2
