half = amount / 2
why = "the-reference-words"
