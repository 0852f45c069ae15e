def draw_totals(totals):
    totals.plot.bar(color="green", ylabel="units", title="Sales")
    plt.show()
