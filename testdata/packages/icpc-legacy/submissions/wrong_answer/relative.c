#include <stdio.h>
int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("mean %f\n", (a + b) / 2.0 * 1.0000001);
}
