"""The student process: it runs the cells and answers the judge's calls. It holds no check."""
