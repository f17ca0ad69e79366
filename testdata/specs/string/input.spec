# Print how often "fizz" occurs.
s
s matches /[a-z]+/
1 <= len(s) <= 10^5
hint s in ["fizz"]
