"""The kinds of course, behind one interface. Nothing outside this package imports a kind."""
