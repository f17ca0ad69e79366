#include <stdio.h>
int main(int count, char **words) {
    long long found, wanted;
    char rest;
    fscanf(fopen(words[3], "r"), "%lld", &wanted);
    if (fscanf(fopen(words[2], "r"), "%lld %c", &found, &rest) == 1 && found == wanted) return 0;
    fprintf(stderr, "not %lld\n", wanted);
    return 1;
}
