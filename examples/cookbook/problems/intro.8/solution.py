mutable = {"A", "C"}
