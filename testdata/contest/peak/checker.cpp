#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int, char** arguments) {
    std::ifstream input(arguments[1]), output(arguments[2]);
    int n, position;
    input >> n;
    std::vector<int> a(n);
    for (int& one : a) input >> one;
    std::string rest;
    if (!(output >> position) || output >> rest || position < 1 || position > n) {
        std::cerr << "expected one position\n";
        return 1;
    }
    if (a[position - 1] < *std::max_element(a.begin(), a.end())) {
        std::cerr << "a greater number is elsewhere\n";
        return 1;
    }
}
