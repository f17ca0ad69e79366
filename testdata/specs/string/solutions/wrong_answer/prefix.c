// Compares only three letters.
#include <stdio.h>
#include <string.h>
static char s[100001];
int main(void) {
    int count = 0;
    scanf("%s", s);
    int n = strlen(s);
    for (int i = 0; i + 4 <= n; i++) count += !memcmp(s + i, "fizz", 3);
    printf("%d\n", count);
}
