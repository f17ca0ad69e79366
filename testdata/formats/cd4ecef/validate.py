"""Exits 0 if standard input is valid, and otherwise says why not."""

import re
import sys

NUMBER = rb"(0|-?[1-9][0-9]{0,18})"

match = re.fullmatch(NUMBER + b" " + NUMBER + b"\n", sys.stdin.buffer.read())
if not match:
    sys.exit("expected two integers, one space between them, and a newline")
if any(abs(int(number)) > 10**18 for number in match.groups()):
    sys.exit("a number is beyond 10^18")
