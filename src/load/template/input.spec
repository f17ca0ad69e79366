# The lines of the input, and then the rules, as the statement gives them. For an array:
#   n; a[n]; 1 <= n <= 2e5; -1e9 <= a <= 1e9
a b
-1e18 <= a, b <= 1e18
