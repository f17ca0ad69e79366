# 1 sets a[i] to x, and 2 prints the sum of a[l..r].
n q
a[n]
repeat q { 1 i x | 2 l r }
1 <= n, q <= 10^5
0 <= a, x <= 10^9
1 <= i <= n
1 <= l <= r <= n
