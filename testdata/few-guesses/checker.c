// Accepts a log of at most ten guesses.
#include <stdio.h>

int main(int count, char **arguments) {
    int turns;
    if (count < 4) return 3;
    if (fscanf(fopen(arguments[2], "r"), "%d", &turns) == 1 && turns <= 10) return 0;
    return fputs("more than ten guesses\n", stderr), 1;
}
