#include <stdio.h>
#include "solve.hpp"
int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("%lld\n", solve(a, b));
}
