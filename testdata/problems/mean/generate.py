"""Arguments: the most numbers, a seed."""

import random
import sys

from bounds import LARGEST

rng = random.Random(int(sys.argv[2]))
numbers = [rng.randint(0, LARGEST) for _ in range(rng.randint(1, int(sys.argv[1])))]
print(len(numbers))
print(*numbers)
