#include <stdio.h>
int main(void) {
    int n, best = -9, value;
    scanf("%d", &n);
    while (n-- && scanf("%d", &value) == 1)
        if (value > best) best = value;
    printf("%d\n", best);
}
