n, k = map(int, input().split())
seen = set()
for a in map(int, input().split()):
    if k - a in seen:
        exit()
    seen.add(a)
exit("no two values add up to k")
