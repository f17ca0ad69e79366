#!/usr/bin/env python3
"""Accepts only the files that were exported. Replace it if you add files by hand."""

import hashlib
import sys

EXPORTED = """
DIGESTS
"""

if hashlib.sha256(sys.stdin.buffer.read()).hexdigest() in EXPORTED.split():
    sys.exit(42)
print("this file was added or changed after the package was exported", file=sys.stderr)
sys.exit(43)
