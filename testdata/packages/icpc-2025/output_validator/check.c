#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int n, a, b, least = count > 4 ? atoi(words[4]) : 1;
    char path[4096], rest;
    fscanf(fopen(words[1], "r"), "%d", &n);
    if (scanf("%d %d %c", &a, &b, &rest) == 2 && a + b == n && a >= least && b >= least) return 42;
    sprintf(path, "%sjudgemessage.txt", words[3]);
    fputs("no such parts", fopen(path, "w"));
    return 43;
}
