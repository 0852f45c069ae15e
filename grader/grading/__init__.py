"""The one pipeline: jobs wait on a stored queue, and a worker grades them."""
