// The greatest sum of a non-empty segment. It overflows.
#include <algorithm>
#include <iostream>

int main() {
    int n, best = -2000000000, run = 0;
    std::cin >> n;
    for (int value; std::cin >> value;) {
        run = std::max(run, 0) + value;
        best = std::max(best, run);
    }
    std::cout << best << "\n";
}
