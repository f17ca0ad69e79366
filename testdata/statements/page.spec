t
repeat t {
  n k
  a[n]
}

1 <= t <= 10^4
1 <= k <= n <= 2 * 10^5
-10^9 <= a <= 10^9
distinct(a)
sum(n) <= 2 * 10^5
