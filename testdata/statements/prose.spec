n m q
repeat m { a b c }
repeat q { a2 b2 }

2 <= n <= 500
1 <= m, q <= 10^5
1 <= a, b <= n
1 <= a2, b2 <= n
1 <= c <= 10^9
simple(a, b)
connected(a, b)
