"""What a reader may see of a result (`model`), and its views as text and HTML.

It ships in the self-check, so it imports nothing heavy. Nothing here decides a grade.
"""
