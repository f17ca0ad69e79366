"""Exits 42 for a valid input and 43 for any other."""

import re
import sys

from bounds import LARGEST, MOST_NUMBERS

NUMBER = rb"(?:0|[1-9][0-9]{0,3})"

text = sys.stdin.buffer.read()
if not re.fullmatch(rb"%b\n%b(?: %b)*\n" % (NUMBER, NUMBER, NUMBER), text):
    sys.exit(43)
count, *numbers = map(int, text.split())
sys.exit(42 if count == len(numbers) <= MOST_NUMBERS and max(numbers) <= LARGEST else 43)
