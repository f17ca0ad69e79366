#include <stdio.h>
int main(int count, char **words) { printf("%s 1\n", words[1]); }
