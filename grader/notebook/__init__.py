"""Reads and writes notebooks. Nothing here runs their code."""
