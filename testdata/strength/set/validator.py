import sys
there = set()
for line in sys.stdin.readlines()[1:]:
    word, x = line.split()
    assert (x in there) == (word == "del"), f"cannot {word} {x}"
    there ^= {x}
