#include "../params.h"
#include "testlib.h"
int main(int, char **words) { printf("%d %lld\n", atoi(words[1]), MOST); }
