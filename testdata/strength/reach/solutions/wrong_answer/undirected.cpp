// Walks the edges both ways.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<vector<int>> next(n + 1);
    for (int u, v; m--;) cin >> u >> v, next[u].push_back(v), next[v].push_back(u);
    vector<int> far(n + 1, -1), order = {1};
    far[1] = 0;
    for (size_t i = 0; i < order.size(); i++)
        for (int v : next[order[i]])
            if (far[v] < 0) far[v] = far[order[i]] + 1, order.push_back(v);
    cout << far[n] << "\n";
}
