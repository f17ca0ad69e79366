import sys
land = {(r, c) for r, row in enumerate(sys.stdin.read().split()[2:]) for c, x in enumerate(row) if x == "#"}
order = [land.pop()]
for r, c in order:
    near = land & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
    land -= near
    order += near
assert not land, "the land is not connected"
