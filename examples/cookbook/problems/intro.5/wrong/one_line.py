"""`write` adds no line break of its own."""


def save_names(names, path):
    with open(path, "w") as file:
        file.write("".join(names))
