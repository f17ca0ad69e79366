// Sums in 32 bits.
#include <stdio.h>
static unsigned tree[100001];
static int a[100001], n;
static void add(int i, int x) { for (; i <= n; i += i & -i) tree[i] += x; }
static unsigned sum(int i) { return i ? tree[i] + sum(i & (i - 1)) : 0; }
int main(void) {
    int q, kind, x, y;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%d", a + i), add(i, a[i]);
    while (q--) {
        scanf("%d %d %d", &kind, &x, &y);
        if (kind == 1) add(x, y - a[x]), a[x] = y;
        else printf("%lld\n", (long long)(sum(y) - sum(x - 1)));
    }
}
