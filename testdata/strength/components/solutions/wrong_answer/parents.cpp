// Compares parents, not roots.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    vector<int> up(n + 1);
    iota(up.begin(), up.end(), 0);
    auto find = [&](int v) {
        while (up[v] != v) v = up[v] = up[up[v]];
        return v;
    };
    for (int kind, u, v; q--;) {
        cin >> kind >> u >> v;
        if (kind == 1) up[find(u)] = find(v);
        else cout << (up[u] == up[v] ? "YES\n" : "NO\n");
    }
}
