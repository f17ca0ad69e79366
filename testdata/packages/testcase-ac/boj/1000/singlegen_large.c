#include <stdio.h>
int main(void) { puts("2000000000 2000000000"); }
