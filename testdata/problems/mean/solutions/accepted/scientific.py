count = int(input())
print(f"{sum(int(word) / count for word in input().split()):.8e}")
