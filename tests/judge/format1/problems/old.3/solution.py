pair = [3, 7]
reason = "They are prime."
