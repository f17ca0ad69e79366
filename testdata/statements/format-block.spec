N Q
H[N]
S[N]
repeat N - 1 { u v }
repeat Q { 1 p | 2 l r }

2 <= N <= 2 * 10^5
1 <= Q <= 10^5
1 <= u < v <= N
0 <= H <= 10^9
increasing(H)
1 <= p <= N
1 <= l <= r <= N
tree(u, v)
S in "ox"
