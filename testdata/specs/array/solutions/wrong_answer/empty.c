// Allows the empty segment.
#include <stdio.h>
int main(void) {
    int n, a;
    long long best = 0, here = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &a);
        here = here > 0 ? here + a : a;
        if (here > best) best = here;
    }
    printf("%lld\n", (long long)best);
}
