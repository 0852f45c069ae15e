"""A small m is a thousandth."""

prefix = "m"
