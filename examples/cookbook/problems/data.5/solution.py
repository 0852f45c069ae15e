def draw_totals(totals):
    plt.bar(totals.index, totals)
    plt.ylabel("Units")
