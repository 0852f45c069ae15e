def average(numbers):
    raise NotImplementedError
