// Clears the whole table for each test.
#include <stdio.h>
#include <string.h>
static int seen[1000001];
int main(void) {
    int t, n, a;
    scanf("%d", &t);
    for (int test = 1; test <= t; test++) {
        int count = 0, mark = test;
        memset(seen, 0, sizeof seen);
        scanf("%d", &n);
        while (n--) scanf("%d", &a), count += seen[a] != mark, seen[a] = mark;
        printf("%d\n", count);
    }
}
