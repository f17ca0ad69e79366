// The greatest sum of a non-empty segment.
#include <algorithm>
#include <iostream>

int main() {
    long long n, best = -2000000000, run = 0;
    std::cin >> n;
    for (int value; std::cin >> value;) {
        run = std::max(run, 0LL) + value;
        best = std::max(best, run);
    }
    std::cout << best << "\n";
}
