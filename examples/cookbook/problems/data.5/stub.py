def draw_totals(totals):
    raise NotImplementedError
