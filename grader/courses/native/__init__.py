"""Courses and their problems, as authors write them."""
