// Takes the lower end of each edge for the parent.
#include <stdio.h>
static int first[100001], next[200001], to[200001], edges, queue[100000] = {1}, depth[100001] = {0, 1};
static void add(int u, int v) { to[++edges] = v, next[edges] = first[u], first[u] = edges; }
int main(void) {
    int n, u, v, tail = 1;
    long long sum = 0;
    scanf("%d", &n);
    while (--n) scanf("%d %d", &u, &v), add(u < v ? u : v, u < v ? v : u);
    for (int head = 0; head < tail; head++)
        for (int e = first[u = queue[head]]; e; e = next[e])
            if (!depth[to[e]]) depth[queue[tail++] = to[e]] = depth[u] + 1, sum += depth[u];
    printf("%lld\n", (long long)sum);
}
