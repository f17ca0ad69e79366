import sys
size = 0
for line in sys.stdin.readlines()[1:]:
    size += 1 if line.startswith("push") else -1
    assert size >= 0, "the stack is empty"
