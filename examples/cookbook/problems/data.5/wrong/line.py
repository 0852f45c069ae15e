"""A line suggests that there is something between the labels. Use bars."""


def draw_totals(totals):
    totals.plot(ylabel="Units")
