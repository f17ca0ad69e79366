n m
repeat m { u v w }
2 <= n <= 20000
1 <= m <= 20000
1 <= u, v <= n
1 <= w <= 1e9
connected(u, v)
