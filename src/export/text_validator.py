#!/usr/bin/env python3
"""Exits 42 if standard input is UTF-8 text without control characters, and otherwise 43."""

import sys

try:
    text = sys.stdin.buffer.read().decode()
except UnicodeDecodeError:
    sys.exit(43)
sys.exit(42 if all(c >= " " or c in "\n\t" for c in text) else 43)
