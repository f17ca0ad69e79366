#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<string> g(n);
    vector<vector<int>> far(n, vector<int>(m, -1));
    deque<array<int, 2>> open;
    for (int r = 0; r < n; r++) {
        cin >> g[r];
        if (int c = g[r].find('S'); c >= 0) far[r][c] = 0, open.push_back({r, c});
    }
    while (!open.empty()) {
        auto [r, c] = open.front();
        open.pop_front();
        if (g[r][c] == 'G') return cout << far[r][c] << "\n", 0;
        for (auto [y, x] : {pair{r + 1, c}, {r, c + 1}, {r - 1, c}, {r, c - 1}})
            if (0 <= y && y < n && 0 <= x && x < m && g[y][x] != '#' && far[y][x] < 0)
                far[y][x] = far[r][c] + 1, open.push_back({y, x});
    }
    cout << "-1\n";
}
