// Tries every divisor.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    for (ll x; t--;) {
        cin >> x;
        bool is_prime = x > 1;
        for (ll d = 2; is_prime && d * d <= x; d++) is_prime = x % d;
        cout << (is_prime ? "YES\n" : "NO\n");
    }
}
