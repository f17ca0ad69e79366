#include <stdio.h>
int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("mean %.4f\n", (a + b) / 2.0 + 0.0004);
}
