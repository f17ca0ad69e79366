# Recurses under the default limit.
import sys
data = iter(sys.stdin.buffer.read().split())
n = int(next(data))
edges = [[] for _ in range(n + 1)]
for u, v, w in zip(*[map(int, data)] * 3):
    edges[u].append((v, w))
    edges[v].append((u, w))
def farthest(u, parent):
    best = (0, u)
    for v, w in edges[u]:
        if v != parent:
            far, end = farthest(v, u)
            best = max(best, (far + w, end))
    return best
print(farthest(farthest(1, 0)[1], 0)[0])
