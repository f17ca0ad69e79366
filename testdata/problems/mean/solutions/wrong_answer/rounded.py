# Wrong: two decimals are too few.
count = int(input())
print(f"{sum(map(int, input().split())) / count:.2f}")
