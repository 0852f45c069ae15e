def save_names(names, path):
    raise NotImplementedError
