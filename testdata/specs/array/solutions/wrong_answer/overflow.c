// Sums in 32 bits.
#include <stdio.h>
int main(void) {
    int n, a;
    int best = -1000000000, here = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &a);
        here = here > 0 ? here + a : a;
        if (here > best) best = here;
    }
    printf("%lld\n", (long long)best);
}
