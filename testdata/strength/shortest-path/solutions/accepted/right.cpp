#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, ll>>> next(n + 1);
    for (int u, v, w; m--;) cin >> u >> v >> w, next[u].push_back({v, w});
    const ll NONE = 1e18;
    vector<ll> far(n + 1, NONE);
    priority_queue<pair<ll, int>> open;
    far[1] = 0, open.push({0, 1});
    while (!open.empty()) {
        auto [minus, u] = open.top();
        open.pop();
        if (-minus > far[u]) continue;
        for (auto [v, w] : next[u])
            if (far[u] + w < far[v]) far[v] = far[u] + w, open.push({-far[v], v});
    }
    for (int v = 1; v <= n; v++) cout << (far[v] == NONE ? -1 : far[v]) << "\n";
}
