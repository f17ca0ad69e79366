// Finds the number, but with too many guesses.
#include <stdio.h>

int main(void) {
    char reply = 0;
    if (scanf("%*d") < 0) return 0;
    for (int guess = 1; reply != '='; guess++) {
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf(" %c", &reply) != 1) break;
    }
}
