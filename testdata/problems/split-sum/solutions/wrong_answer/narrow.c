// Wrong: the sum does not fit in an int.
#include <stdio.h>

int main(void) {
    long long sum;
    if (scanf("%lld", &sum) == 1) printf("1 %d\n", (int)sum - 1);
    return 0;
}
