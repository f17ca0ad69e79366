"""Prints one input. Arguments: the least value, the greatest value, a seed."""

import random
import sys

least, most, seed = map(int, sys.argv[1:])
rng = random.Random(seed)
print(rng.randint(least, most), rng.randint(least, most))
