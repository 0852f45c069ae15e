mutable = "(c), (a)"
