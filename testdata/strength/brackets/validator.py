input()
depth = 0
for letter in input():
    depth += 1 if letter == "(" else -1
    assert depth >= 0, "a bracket is closed that is not open"
assert depth == 0, "a bracket stays open"
