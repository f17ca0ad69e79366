#include <stdio.h>
#include "mean.h"
int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("MEAN %f\n", mean(a, b));
}
