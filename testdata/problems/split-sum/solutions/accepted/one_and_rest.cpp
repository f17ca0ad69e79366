#include <cstdio>

int main() {
    long long sum;
    if (std::scanf("%lld", &sum) == 1) std::printf("1 %lld\n", sum - 1);
}
