// Input validator for Rectangle Escape: exits 42 for a valid input and 43 for any other.
#include <cstdio>
#include <cstdlib>

static int line = 1;
static bool wall[1001][1001];

[[noreturn]] static void reject(const char *expected) {
    std::fprintf(stderr, "line %d: expected %s\n", line, expected);
    std::exit(43);
}

// Reads a number without a sign or leading zeros, and the one character that must follow it.
static int number(const char *name, int least, int most, char then) {
    int value = 0, digits = 0, next;
    while ((next = std::getchar()) >= '0' && next <= '9') {
        if (digits++ > 0 && value == 0) reject(name);
        value = value * 10 + (next - '0');
        if (value > most) reject(name);
    }
    if (digits == 0 || value < least) reject(name);
    if (next != then) reject(then == ' ' ? "a space" : "a newline");
    line += then == '\n';
    return value;
}

int main() {
    const int n = number("N from 2 to 1000", 2, 1000, ' ');
    const int m = number("M from 2 to 1000", 2, 1000, '\n');
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) wall[r][c] = number("0 or 1", 0, 1, c < m ? ' ' : '\n');
    const int h = number("H from 1 to N", 1, n, ' ');
    const int w = number("W from 1 to M", 1, m, ' ');
    const int sr = number("Sr from 1 to N-H+1", 1, n - h + 1, ' ');
    const int sc = number("Sc from 1 to M-W+1", 1, m - w + 1, ' ');
    number("Fr from 1 to N-H+1", 1, n - h + 1, ' ');
    number("Fc from 1 to M-W+1", 1, m - w + 1, '\n');
    if (std::getchar() != EOF) reject("the end of the file");
    for (int r = sr; r < sr + h; r++)
        for (int c = sc; c < sc + w; c++)
            if (wall[r][c]) reject("a start that covers no wall");
    return 42;
}
