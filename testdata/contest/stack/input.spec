q
repeat q { 1 x | 2 }
1 <= q <= 2000
1 <= x <= 1e9
sofar(count(2) <= count(1))
