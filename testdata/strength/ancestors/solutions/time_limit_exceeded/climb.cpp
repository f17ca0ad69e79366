// Climbs one step at a time.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

const int LOG = 18;
int up[LOG][200001], depth[200001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    for (int v = 2; v <= n; v++) {
        cin >> up[0][v];
        depth[v] = depth[up[0][v]] + 1;
        for (int k = 1; k < LOG; k++) up[k][v] = up[k - 1][up[k - 1][v]];
    }
    for (int u, v; q--;) {
        cin >> u >> v;
        while (u != v) u > v ? u = up[0][u] : v = up[0][v];
        for (int k = LOG - 1; k >= 0; k--)
            if (depth[u] - (1 << k) >= depth[v]) u = up[k][u];
        for (int k = LOG - 1; k >= 0; k--)
            if (up[k][u] != up[k][v]) u = up[k][u], v = up[k][v];
        cout << (u == v ? u : up[0][u]) << "\n";
    }
}
