#include <stdio.h>

int main(void) {
    int low = 1, high;
    char reply = 0;
    scanf("%d", &high);
    while (reply != '=') {
        int middle = (low + high) / 2;
        printf("%d\n", middle);
        fflush(stdout);
        if (scanf(" %c", &reply) != 1) return 1;
        if (reply == '<') high = middle - 1;
        if (reply == '>') low = middle + 1;
    }
}
