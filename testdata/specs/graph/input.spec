# Print the number of connected components.
n m
repeat m { u v }
1 <= n <= 10^5
0 <= m <= 10^5
1 <= u, v <= n
simple(u, v)
