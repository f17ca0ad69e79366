# Wrong: the halves of an even sum are equal.
total = int(input())
print(total // 2, total - total // 2)
