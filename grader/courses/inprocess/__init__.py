"""What nbgrader and Otter courses share: tests that run in the student's own process."""
