import sys
is_open = [False]
for line in sys.stdin.readlines()[1:]:
    kind, x = map(int, line.split())
    if kind == 1:
        is_open.append(True)
    else:
        assert x < len(is_open) and is_open[x], f"there is no ticket {x}"
        is_open[x] = False
