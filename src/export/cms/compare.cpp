// Compares an output with the answer word for word, as a checker of CMS's.
#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

static bool read_number(const std::string& word, double& number) {
    char* end;
    number = std::strtod(word.c_str(), &end);
    return end == word.c_str() + word.size() && std::isfinite(number) && word.find_first_of("xX") == word.npos;
}

static bool matches(std::string expected, std::string found) {
    if (IGNORES_CASE) {
        for (std::string* word : {&expected, &found}) {
            for (char& letter : *word) letter = std::tolower(static_cast<unsigned char>(letter));
        }
    }
    double wanted, got;
    if (expected == found) return true;
    if (!HAS_TOLERANCE || !read_number(expected, wanted) || !read_number(found, got)) return false;
    // Decimal fractions are inexact in binary; an error of just the tolerance must pass.
    double error = std::max(ABSOLUTE, RELATIVE * std::fabs(wanted));
    return std::fabs(wanted - got) <= error + std::min(2 * DBL_EPSILON * (std::fabs(wanted) + error), error / 1000);
}

int main(int count, char** arguments) {
    if (count < 4) return 1;
    std::ifstream answer(arguments[2]), output(arguments[3]);
    if (!answer || !output) return 1;
    std::string expected, found;
    bool is_right = true;
    while (is_right && answer >> expected) is_right = output >> found && matches(expected, found);
    is_right = is_right && !(output >> found);
    std::puts(is_right ? "1.0" : "0.0");
    std::fputs(is_right ? "translate:success\n" : "translate:wrong\n", stderr);
}
