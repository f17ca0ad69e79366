#include <stdio.h>
#include <string.h>
#include "word.h"
int main(int count, char **words) {
    FILE *out = count > 2 && !strcmp(words[2], FILE_WORD) ? fopen("3", "w") : stdout;
    fprintf(out, "%s %s\n", words[1], words[1]);
}
