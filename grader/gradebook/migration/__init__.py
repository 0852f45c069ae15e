"""Brings a gradebook of an earlier format to the present one."""
