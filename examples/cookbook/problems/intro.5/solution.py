def save_names(names, path):
    with open(path, "w") as file:
        for name in names:
            print(name, file=file)
