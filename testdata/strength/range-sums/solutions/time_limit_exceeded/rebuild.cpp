// Keeps prefix sums, and mends them on each update.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    bool built = false;
    vector<ll> a(n + 1), tree(n + 1);
    auto set = [&](int i, ll x) {
        for (int j = i; j <= n && built; j++) tree[j] += x - a[i];
        a[i] = x;
    };
    auto prefix = [&](int i) {
        ll sum = 0;
        return sum + tree[i];
    };
    for (int i = 1, x; i <= n; i++) cin >> x, set(i, x), tree[i] = tree[i - 1] + x;
    built = true;
    for (int kind, l, r; q--;) {
        cin >> kind >> l >> r;
        if (kind == 1) set(l, r);
        else cout << prefix(r) - prefix(l - 1) << "\n";
    }
}
