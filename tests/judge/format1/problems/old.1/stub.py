def doubled(xs):
    raise NotImplementedError


class Counter:
    def advance(self):
        raise NotImplementedError
