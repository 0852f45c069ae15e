"""Proves a problem. Each function yields what is wrong, with the file and the fix."""
