"""Compares numbers and arrays by value, and says how they differ."""
