// Arguments: the input, the contestant's output, the answer.
#include <fstream>
#include <iostream>

#include "bounds.h"

static int verdict(int code, const char *message) {
    std::cerr << message << "\n";
    return code;
}

int main(int, char **argv) {
    std::ifstream input(argv[1]), output(argv[2]);
    long long sum, a, b;
    char extra;
    if (!(input >> sum)) return verdict(3, "cannot read the input");
    if (!(output >> a >> b) || output >> extra) return verdict(2, "expected exactly two integers");
    if (a < 1 || b < 1 || a > MOST_SUM || b > MOST_SUM) return verdict(1, "a part is out of range");
    if (a == b) return verdict(1, "the parts are equal");
    return a + b == sum ? verdict(0, "ok") : verdict(1, "the parts do not add up");
}
