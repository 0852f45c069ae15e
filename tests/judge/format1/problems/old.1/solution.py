def doubled(xs):
    return [2 * x for x in xs]


class Counter:
    def __init__(self, step):
        self.step, self.total = step, 0

    def advance(self):
        self.total += self.step
        return self.total
