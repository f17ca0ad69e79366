// Arguments: the least sum, the greatest sum, a seed.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char **argv) {
    const unsigned long long least = std::atoll(argv[1]), most = std::atoll(argv[2]);
    std::mt19937_64 random(std::atoll(argv[3]));
    std::printf("%llu\n", least + random() % (most - least + 1));
}
