// A setter's generator and strict validator. Usage: inputs write|read array|tree|graph
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

const int N = 200000;

void require(bool holds) {
    if (!holds) std::exit(1);
}

int number(long long low, long long high, char end) {
    int c = std::getchar();
    long long value = 0;
    require('1' <= c && c <= '9');
    for (; '0' <= c && c <= '9'; c = std::getchar()) require((value = 10 * value + c - '0') <= high);
    require(c == end && low <= value);
    return value;
}

void write(const std::string &kind) {
    std::mt19937 random(1);
    if (kind == "array") {
        std::printf("%d\n", 5 * N);
        for (int i = 1; i <= 5 * N; i++) std::printf("%d%c", int(random() % 1000000000 + 1), " \n"[i == 5 * N]);
        return;
    }
    std::vector<int> names(N);
    std::iota(names.begin(), names.end(), 1);
    std::shuffle(names.begin(), names.end(), random);
    std::vector<std::pair<int, int>> edges;
    std::set<std::pair<int, int>> seen;
    for (int i = 1; kind == "tree" && i < N; i++) edges.push_back({random() % i, i});
    while (kind == "graph" && edges.size() < N) {
        int u = random() % N, v = random() % N;
        if (u != v && seen.insert(std::minmax(u, v)).second) edges.push_back({u, v});
    }
    std::shuffle(edges.begin(), edges.end(), random);
    kind == "tree" ? std::printf("%d\n", N) : std::printf("%d %d\n", N, N);
    for (auto [u, v] : edges) std::printf("%d %d\n", names[u], names[v]);
}

void read(const std::string &kind) {
    int n = number(1, 5 * N, kind == "graph" ? ' ' : '\n');
    for (int i = 1; kind == "array" && i <= n; i++) number(1, 1000000000, " \n"[i == n]);
    int m = kind == "graph" ? number(1, N, '\n') : kind == "tree" ? n - 1 : 0;
    std::vector<int> parent(m ? n + 1 : 0);
    std::iota(parent.begin(), parent.end(), 0);
    auto find = [&](int v) {
        while (parent[v] != v) v = parent[v] = parent[parent[v]];
        return v;
    };
    std::set<std::pair<int, int>> seen;
    while (m--) {
        int u = number(1, n, ' '), v = number(1, n, '\n');
        if (kind == "graph") require(u != v && seen.insert(std::minmax(u, v)).second);
        else require((u = find(u)) != (v = find(v))), parent[u] = v;
    }
    require(std::getchar() == EOF);
}

int main(int count, char **arguments) {
    require(count == 3);
    std::string(arguments[1]) == "write" ? write(arguments[2]) : read(arguments[2]);
}
