#include <iostream>
#include <iterator>
#include <string>

#include "bounds.h"

int main() {
    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    const bool is_number = text.size() >= 2 && text.size() <= 14 && text[0] != '0' && text.back() == '\n' &&
                           text.find_first_not_of("0123456789") == text.size() - 1;
    if (is_number && std::stoll(text) >= LEAST_SUM && std::stoll(text) <= MOST_SUM) return 0;
    std::cerr << "expected one line with a sum from " << LEAST_SUM << " to " << MOST_SUM << "\n";
    return 3;
}
