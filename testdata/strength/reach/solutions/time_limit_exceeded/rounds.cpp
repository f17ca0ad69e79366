// Relaxes every edge until nothing changes.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<pair<int, int>> edges(m);
    for (auto &[u, v] : edges) cin >> u >> v;
    vector<int> far(n + 1, 1e9);
    far[1] = 0;
    for (bool has_changed = true; exchange(has_changed, false);)
        for (auto [u, v] : edges)
            if (far[u] + 1 < far[v]) far[v] = far[u] + 1, has_changed = true;
    cout << far[n] << "\n";
}
