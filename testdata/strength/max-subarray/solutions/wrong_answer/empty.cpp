// Allows the empty run.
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
    ll best = 0, here = 0;
    for (ll x : a) here = max(here, ll(0)) + x, best = max(best, ll(here));
    cout << best << "\n";
}
