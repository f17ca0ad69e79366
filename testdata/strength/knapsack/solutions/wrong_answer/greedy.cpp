// Takes the best ratios first, or else the best single item.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, c;
    cin >> n >> c;
    vector<array<ll, 2>> items(n);
    ll single = 0, total = 0;
    for (auto &[w, v] : items) cin >> w >> v, single = max(single, v);
    sort(items.begin(), items.end(), [](auto a, auto b) { return a[1] * b[0] > b[1] * a[0]; });
    for (auto [w, v] : items)
        if (w <= c) c -= w, total += v;
    cout << max(total, single) << "\n";
}
