"""Shows one problem's result as text or as HTML. Nothing here decides a grade."""
