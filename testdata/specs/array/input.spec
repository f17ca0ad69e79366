# Print the greatest sum of a non-empty segment.
n
a[n]
1 <= n <= 10^5
-10^9 <= a <= 10^9
