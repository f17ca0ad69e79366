// Given an input file, an interactor that asks for so many echoes. Given nothing, the solution.
#include <cstdio>

int main(int count, char **arguments) {
    int number, reply;
    if (count == 1) {
        while (std::scanf("%d", &number) == 1 && number > 0) std::printf("%d\n", number), std::fflush(stdout);
        return 0;
    }
    if (std::fscanf(std::fopen(arguments[1], "r"), "%d", &number) != 1) return 3;
    for (; number > 0; number--) {
        std::printf("%d\n", number), std::fflush(stdout);
        if (std::scanf("%d", &reply) != 1 || reply != number) return 1;
    }
    std::puts("0");
}
