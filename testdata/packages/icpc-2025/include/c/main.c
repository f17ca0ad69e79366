#include <stdio.h>
int part(int n);
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d %d\n", part(n), n - part(n));
}
