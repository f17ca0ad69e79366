from itertools import accumulate
input()
assert min(accumulate(map(int, input().split()))) >= 0, "the balance falls below 0"
