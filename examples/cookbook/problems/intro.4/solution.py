def read_total():
    total = 0
    while line := input("Number: "):
        total += int(line)
    return total
