r c
s[r][c]

1 <= r, c <= 1000
count(s, "S") == 1
s in "#.S"
promise "It is guaranteed that a way out exists."
# In doubt: there is no sample to check the layout with.
