def rotate(items):
    items.append(items.pop(0))
