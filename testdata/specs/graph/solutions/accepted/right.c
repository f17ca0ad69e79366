#include <stdio.h>
static int up[100001];
static int find(int v) { return up[v] ? (up[v] = find(up[v])) : v; }
int main(void) {
    int n, m, u, v;
    scanf("%d %d", &n, &m);
    while (m--) {
        scanf("%d %d", &u, &v);
        u = find(u), v = find(v);
        if (u != v) up[u] = v;
        n -= u != v;
    }
    printf("%d\n", n);
}
