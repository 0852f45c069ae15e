"""Everything that crosses between the judge and a student process."""
