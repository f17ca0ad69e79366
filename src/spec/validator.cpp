// An input validator made from a spec: exits 42 for a valid input and 43 for any other.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

typedef __int128 Int;
using std::size_t;
using std::string;
using std::vector;

struct Place { size_t row, position; };
struct Span { size_t start, length; };
struct Pattern { vector<vector<int>> next; vector<int> accepts; size_t least, most; };

static string text;
static size_t at, line = 1;
static bool is_line_empty;
static const char *current_rule;
// Each variable's value in each row of its axis, and each axis's rows in each row of its parent.
static vector<vector<Int>> numbers;
static vector<vector<string>> words;
static vector<vector<Span>> spans;
static vector<Place> cursor;
static vector<size_t> parent_of;

[[noreturn]] static void reject(const char *what) {
    if (current_rule) std::fprintf(stderr, "the rule `%s` is broken\n", current_rule);
    else std::fprintf(stderr, "line %zu: expected %s\n", line, what);
    std::exit(43);
}

static void require(bool holds, const char *what = "a rule to hold") {
    if (!holds) reject(what);
}

static constexpr Int wide(long long high, unsigned long long low) { return (Int)high * ((Int)1 << 64) + (Int)low; }
static constexpr Int LIMIT = wide(542101086242752217LL, 68739955140067328ULL);

static Int clamped(Int a) { return std::max(-LIMIT, std::min(a, LIMIT)); }
static Int Add(Int a, Int b) { return clamped(a + b); }
static Int Sub(Int a, Int b) { return clamped(a - b); }
static Int Min(Int a, Int b) { return std::min(a, b); }
static Int Max(Int a, Int b) { return std::max(a, b); }
static Int Less(Int a, Int b) { return a < b; }
static Int Equal(Int a, Int b) { return a == b; }
static Int Gcd(Int a, Int b) { return b ? Gcd(b, a % b) : Max(a, -a); }
static Int Mul(Int a, Int b) {
    if (b != 0 && Max(a, -a) > LIMIT / Max(b, -b)) return (a < 0) != (b < 0) ? -LIMIT : LIMIT;
    return a * b;
}
static Int Div(Int a, Int b) {
    require(b != 0);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
static Int Mod(Int a, Int b) { return a - Div(a, b) * b; }
static Int Pow(Int a, Int b) {
    require(b >= 0);
    Int power = 1;
    for (b = Min(b, 128 + b % 2); b > 0; b--) power = Mul(power, a);
    return power;
}
static Int BitAnd(Int a, Int b) { return clamped(a & b); }
static Int BitOr(Int a, Int b) { return clamped(a | b); }
static Int Xor(Int a, Int b) { return clamped(a ^ b); }
static Int Popcount(Int a, Int) {
    require(a >= 0);
    return a ? a % 2 + Popcount(a / 2, 0) : 0;
}
// Miller-Rabin, with bases that decide every number below 2^64.
static Int Prime(Int a, Int) {
    require(a < (Int)1 << 64);
    if (a < 2) return 0;
    const unsigned __int128 n = a;
    for (const unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        unsigned __int128 odd = n - 1, power = 1;
        while (odd % 2 == 0) odd /= 2;
        for (unsigned __int128 rest = odd, square = base; rest; rest /= 2, square = square * square % n)
            if (rest % 2) power = power * square % n;
        if (power == 1) continue;
        for (; power != n - 1; power = power * power % n)
            if ((odd *= 2) >= n - 1) return 0;
    }
    return 1;
}
static Int in_set(Int value, const vector<Int> &set) { return std::binary_search(set.begin(), set.end(), value); }

template <class T> static void put(vector<T> &column, size_t row, T value) {
    if (column.size() <= row) column.resize(row + 1);
    column[row] = value;
}

static Span span_of(size_t axis) {
    const size_t parent = cursor[parent_of[axis]].row;
    return parent < spans[axis].size() ? spans[axis][parent] : Span{0, 0};
}

static size_t set_span(size_t axis, size_t length) {
    const size_t parent = cursor[parent_of[axis]].row;
    const size_t start = parent == 0 || parent > spans[axis].size() ? 0 : spans[axis][parent - 1].start + spans[axis][parent - 1].length;
    put(spans[axis], parent, Span{start, length});
    return start;
}

// The row of an element, given the row of the axis outside it.
static size_t element(size_t axis, size_t parent, Int index) {
    require(parent < spans[axis].size() && 1 <= index && index <= (Int)spans[axis][parent].length);
    return spans[axis][parent].start + (size_t)index - 1;
}

static bool matches(const Pattern &pattern, const string &word) {
    int state = 1;
    for (unsigned char letter : word) state = letter < ' ' || letter > '~' ? 0 : pattern.next[state][letter - ' '];
    return pattern.accepts[state] && pattern.least <= word.size() && word.size() <= pattern.most;
}

static Int letter_at(const string &word, Int index) {
    require(1 <= index && index <= (Int)word.size());
    return word[(size_t)index - 1];
}

static Int count_letters(const string &word, const string &letters) {
    return std::count_if(word.begin(), word.end(), [&](char letter) { return letters.find(letter) != string::npos; });
}

static Int compare(const string &a, const string &b) { return (a > b) - (a < b); }

static int peek() { return at < text.size() ? (unsigned char)text[at] : -1; }

static string ahead(bool takes_line) {
    size_t end = at;
    while (end < text.size() && (unsigned char)text[end] >= (takes_line ? ' ' : '!')) end++;
    return text.substr(at, end - at);
}

static void separator() {
    if (!is_line_empty) require(peek() == ' ', "a space"), at++;
    is_line_empty = false;
}

static void end_line() {
    require(peek() == '\n', "the end of the line");
    at++, line++;
}

static void read_literal(const string &word) {
    separator();
    require(ahead(false) == word, word.c_str());
    at += word.size();
}

// Whether the next line holds just these words, however it is spaced.
static bool is_at_line(const string &wanted) {
    string found;
    for (size_t i = at; i < text.size() && text[i] != '\n' && found.size() <= wanted.size() + 1; i++) {
        const bool is_blank = text[i] == ' ' || text[i] == '\t' || text[i] == '\r';
        if (!is_blank || (!found.empty() && found.back() != ' ')) found += is_blank ? ' ' : text[i];
    }
    return peek() < 0 || found == wanted || found == wanted + ' ';
}

static Int read_number(const char *name, size_t least, size_t scale) {
    separator();
    const string word = ahead(false);
    const size_t start = word[0] == '-', point = std::min(word.find('.'), word.size());
    const size_t digits = point - start, decimals = point < word.size() ? word.size() - point - 1 : 0;
    require(digits > 0 && digits + scale <= 36 && (digits == 1 || word[start] != '0'), name);
    require(least <= decimals && decimals <= scale && point + 1 != word.size(), name);
    Int value = 0;
    for (size_t i = start; i < word.size(); i++) {
        if (i == point) continue;
        require('0' <= word[i] && word[i] <= '9', name);
        value = value * 10 + (word[i] - '0');
    }
    require(!start || value != 0, name);
    at += word.size();
    return (start ? -value : value) * Pow(10, scale - decimals);
}

static void read_mark(const string &mark) {
    require(text.compare(at, mark.size(), mark) == 0, mark.c_str());
    at += mark.size();
}

// A number inside a word. Unless `width` is 0, it has just so many digits.
static Int read_field(const char *name, size_t width) {
    const bool is_negative = !width && peek() == '-';
    const size_t start = at += is_negative;
    Int value = 0;
    while ('0' <= peek() && peek() <= '9' && at - start < (width ? width : 37)) value = value * 10 + (text[at++] - '0');
    const size_t digits = at - start;
    require(width ? digits == width : 1 <= digits && digits <= 36 && (text[start] != '0' || (digits == 1 && !is_negative)), name);
    return is_negative ? -value : value;
}

static Int read_letter(const char *name, const string &letters, bool starts_word) {
    if (starts_word) separator();
    require(peek() > 0 && letters.find((char)peek()) != string::npos, name);
    return text[at++];
}

static Int read_choice(const char *name, const vector<string> &choices, bool takes_line) {
    separator();
    const auto found = std::find(choices.begin(), choices.end(), ahead(takes_line));
    require(found != choices.end(), name);
    at += found->size();
    return found - choices.begin();
}

static string read_word(const char *name, const Pattern &pattern, bool takes_line) {
    if (peek() == '\n' && matches(pattern, "")) return "";
    separator();
    const string word = ahead(takes_line);
    require(!word.empty() && matches(pattern, word), name);
    at += word.size();
    return word;
}

static size_t checked_count(Int count) {
    require(0 <= count && count <= 1 << 28, "a sensible count");
    return (size_t)count;
}

// The values of one row, as a fact compares them.
typedef std::pair<Int, string> Value;
typedef vector<Value> Row;

static void read_all() {
    char chunk[1 << 16];
    while (const size_t count = std::fread(chunk, 1, sizeof chunk, stdin)) text.append(chunk, count);
}
