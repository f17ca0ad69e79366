// Tries every run, but stops one that turns negative.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<ll> a(n);
    for (auto &x : a) cin >> x;
    ll best = a[0], here = 0;
    for (int i = 0; i < n; i++) {
        here = 0;
        for (int j = i; j < n && here >= 0; j++) here += a[j], best = max(best, here);
    }
    cout << best << "\n";
}
