# Print the sum of the distances from vertex 1.
n
repeat n - 1 { u v }
1 <= n <= 10^5
1 <= u, v <= n
tree(u, v)
