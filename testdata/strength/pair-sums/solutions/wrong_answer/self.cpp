// Pairs a value with itself.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    ll n, k, count = 0;
    cin >> n >> k;
    map<ll, ll> seen;
    for (ll a; n--;) {
        cin >> a;
        seen[a]++;
        if (seen.count(k - a)) count += seen[k - a];
    }
    cout << count << "\n";
}
