// Scans the earlier values.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    ll n, k, a;
    cin >> n >> k;
    vector<ll> seen;
    for (int j = 1; cin >> a; j++) {
        if (count(seen.begin(), seen.end(), k - a)) return cout << j << "\n", 0;
        seen.push_back(a);
    }
}
