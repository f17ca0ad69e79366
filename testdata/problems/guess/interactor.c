// Tells n, then answers up to ten guesses with <, > or =. It follows testlib's convention.
#include <stdio.h>

int main(int count, char **arguments) {
    int n, secret, guess;
    if (count < 3 || fscanf(fopen(arguments[1], "r"), "%d %d", &n, &secret) != 2) return 3;
    printf("%d\n", n);
    fflush(stdout);
    for (int turn = 0; turn < 10; turn++) {
        if (scanf("%d", &guess) != 1) return fputs("the guesses end too soon\n", stderr), 1;
        if (guess < 1 || guess > n) return fprintf(stderr, "%d is out of range\n", guess), 1;
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        fflush(stdout);
        if (guess == secret) return 0;
    }
    return fputs("more than ten guesses\n", stderr), 1;
}
