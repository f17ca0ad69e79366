#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    ll n, k, a;
    cin >> n >> k;
    set<ll> seen;
    for (int j = 1; cin >> a; j++) {
        if (seen.count(k - a)) return cout << j << "\n", 0;
        seen.insert(a);
    }
}
