#include <stdio.h>
int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    return a < 0 || b < 0 || getchar() != '\n' || getchar() != EOF ? 43 : 42;
}
