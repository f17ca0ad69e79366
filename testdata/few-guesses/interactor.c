// Tells n, answers each guess with <, > or =, and logs their number for the checker.
#include <stdio.h>

int main(int count, char **arguments) {
    int n, secret, guess = 0, turns = 0;
    if (count < 3 || fscanf(fopen(arguments[1], "r"), "%d %d", &n, &secret) != 2) return 3;
    printf("%d\n", n);
    for (fflush(stdout); guess != secret; fflush(stdout)) {
        if (++turns > n || scanf("%d", &guess) != 1) return fputs("the number was not found\n", stderr), 1;
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
    }
    fprintf(fopen(arguments[2], "w"), "%d\n", turns);
    return 0;
}
