p = [tuple(map(int, input().split())) for _ in range(int(input()))]
sides = [(c - a, d - b) for (a, b), (c, d) in zip(p, p[1:] + p[:1])]
turns = list(zip(sides, sides[1:] + sides[:1]))
assert all(a * d > b * c for (a, b), (c, d) in turns), "a turn is not to the left"
assert sum(one < (0, 0) < other for one, other in turns) == 1, "it winds more than once"
