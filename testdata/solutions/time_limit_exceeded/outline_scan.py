# Slow in Python: scans the outline of the rectangle, cell by cell, at every placement.
import sys
from collections import deque

read = sys.stdin.readline
n, m = map(int, read().split())
board = [list(map(int, read().split())) for _ in range(n)]
h, w, sr, sc, fr, fc = map(int, read().split())

def fits(r, c):
    sides = all(board[y][c] + board[y][c + w - 1] == 0 for y in range(r, r + h))
    return sides and all(board[r][x] + board[r + h - 1][x] == 0 for x in range(c, c + w))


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
