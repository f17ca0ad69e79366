// It counts a one before a zero, and nothing else.
#include <stdio.h>

int main(void) {
    static int a[2000];
    int n, inversions = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &a[i]);
        for (int j = 0; j < i; j++) inversions += a[j] == 1 && a[i] == 0;
    }
    printf("%d\n", inversions);
}
