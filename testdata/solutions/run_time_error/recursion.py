# Crashes: a recursive flood fill, to rule out -1 first, goes deeper than Python allows.
import sys


def main():
    n, m = map(int, sys.stdin.readline().split())
    rows = [sys.stdin.readline().rstrip()[::2] + "1" for _ in range(n)]
    h, w, sr, sc, fr, fc = map(int, sys.stdin.readline().split())
    stride = m + 1
    cells = "1" * stride + "".join(rows) + "1" * stride
    blocked = int(cells, 2)
    for length, step in (w, 1), (h, stride):
        known = 1
        while known < length:
            more = min(known, length - known)
            blocked |= blocked << more * step
            known += more
    closed = bytearray(bin(blocked)[-len(cells) :].replace("0", "\0"), "ascii")
    layer, goal, moves = [sr * stride + sc - 1], fr * stride + fc - 1, 0
    seen = bytearray(closed)

    def reaches(at):
        seen[at] = 1
        return at == goal or any(not seen[to] and reaches(to) for to in (at - stride, at - 1, at + 1, at + stride))

    if not reaches(layer[0]):
        return -1
    closed[layer[0]] = 1
    while layer and not closed[goal]:
        following = []
        for at in layer:
            for to in at - stride, at - 1, at + 1, at + stride:
                if not closed[to]:
                    closed[to] = 1
                    following.append(to)
        layer = following
        moves += 1
    return moves if closed[goal] else -1


print(main())
