// Forgets the new value, so a second update of it is wrong.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    vector<ll> a(n + 1), tree(n + 1);
    auto set = [&](int i, ll x) {
        for (int j = i; j <= n; j += j & -j) tree[j] += x - a[i];
    };
    auto prefix = [&](int i) {
        ll sum = 0;
        for (; i > 0; i -= i & -i) sum += tree[i];
        return sum;
    };
    for (int i = 1, x; i <= n; i++) cin >> x, set(i, x), a[i] = x;
    for (int kind, l, r; q--;) {
        cin >> kind >> l >> r;
        if (kind == 1) set(l, r);
        else cout << prefix(r) - prefix(l - 1) << "\n";
    }
}
