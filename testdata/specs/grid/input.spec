# Print how many cells can be reached from S, by steps between open neighbours.
n m
g[n][m]
1 <= n, m <= 300
g in ".#S"
count(g, "S") == 1
