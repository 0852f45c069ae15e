"""Runs code in confined processes, and carries plain data to and from them."""
