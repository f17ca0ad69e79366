import sys
n, m, *ends = map(int, sys.stdin.read().split())
edges = [[] for _ in range(n + 1)]
for u, v in zip(ends[::2], ends[1::2]):
    edges[u].append(v)
order = [1]
for u in order:
    order += edges[u]
    edges[u] = []
assert n in order, "n cannot be reached"
