#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<vector<pair<int, ll>>> next(n + 1);
    for (int i = 1, u, v, w; i < n; i++) cin >> u >> v >> w, next[u].push_back({v, w}), next[v].push_back({u, w});
    auto farthest = [&](int start) {
        vector<ll> far(n + 1, -1);
        vector<int> order = {start};
        far[start] = 0;
        for (size_t i = 0; i < order.size(); i++)
            for (auto [v, w] : next[order[i]])
                if (far[v] < 0) far[v] = far[order[i]] + w, order.push_back(v);
        auto best = max_element(far.begin(), far.end());
        return make_pair(*best, int(best - far.begin()));
    };
    cout << farthest(farthest(1).second).first << "\n";
}
