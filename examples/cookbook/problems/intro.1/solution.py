def triangle(n):
    for length in range(1, n + 1):
        print("*" * length)
