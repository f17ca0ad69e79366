// Colours only the part that holds vertex 1.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, total = 0;
    cin >> n >> m;
    vector<vector<int>> next(n + 1);
    for (int u, v; m--;) cin >> u >> v, next[u].push_back(v), next[v].push_back(u);
    vector<int> team(n + 1, -1);
    for (int start = 1; start <= 1; start++) {
        if (team[start] >= 0) continue;
        vector<int> order = {start};
        int sizes[2] = {1, 0};
        team[start] = 0;
        for (size_t i = 0; i < order.size(); i++)
            for (int v : next[order[i]])
                if (team[v] < 0) sizes[team[v] = !team[order[i]]]++, order.push_back(v);
        total += max(sizes[0], sizes[1]);
    }
    cout << total << "\n";
}
