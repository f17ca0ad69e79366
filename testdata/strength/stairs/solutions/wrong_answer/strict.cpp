// Misses a sum that equals n.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    ll n, low = 1, high = 2e9;
    cin >> n;
    while (high - low > 1) {
        ll k = (low + high) / 2;
        (k * (k + 1) / 2 < n ? low : high) = k;
    }
    cout << low << "\n";
}
