total = int(input())
print(total // 2 + 1, total - total // 2 - 1)
