# For each test, print how many distinct values it has.
t
repeat t {
  n
  a[n]
}
1 <= t <= 10^5
1 <= n <= 2*10^5
1 <= a <= 10^6
sum(n) <= 2*10^5
