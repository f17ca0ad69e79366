# Slow in Python: tests a placement row by row, with a prefix sum for each row.
import sys
from collections import deque
from itertools import accumulate

read = sys.stdin.readline
n, m = map(int, read().split())
board = [list(map(int, read().split())) for _ in range(n)]
h, w, sr, sc, fr, fc = map(int, read().split())
sums = [[0, *accumulate(row)] for row in board]

def fits(r, c):
    return all(sums[y][c + w] - sums[y][c] == 0 for y in range(r, r + h))


dist = {(sr - 1, sc - 1): 0}
queue = deque(dist)
while queue:
    r, c = at = queue.popleft()
    for dr, dc in (-1, 0), (1, 0), (0, -1), (0, 1):
        to = r + dr, c + dc
        if to not in dist and 0 <= to[0] <= n - h and 0 <= to[1] <= m - w and fits(*to):
            dist[to] = dist[at] + 1
            queue.append(to)
print(dist.get((fr - 1, fc - 1), -1))
