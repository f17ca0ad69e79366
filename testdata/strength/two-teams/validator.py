import sys
n, m, *ends = map(int, sys.stdin.read().split())
up = list(range(2 * n + 2))
def find(v):
    while up[v] != v:
        up[v] = v = up[up[v]]
    return v
for u, v in zip(ends[::2], ends[1::2]):
    up[find(2 * u)] = find(2 * v + 1)
    up[find(2 * v)] = find(2 * u + 1)
    assert find(2 * u) != find(2 * v), "there is an odd cycle"
