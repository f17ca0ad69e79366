// Calls 1 a prime.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

bool is_prime(ll x) {
    if (x < 2) return true;
    for (ll base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (x % base == 0) return x == base;
        ll odd = x - 1;
        while (odd % 2 == 0) odd /= 2;
        __int128 power = 1, square = base;
        for (ll e = odd; e; e /= 2, square = square * square % x)
            if (e % 2) power = power * square % x;
        bool passes = power == 1;
        for (; odd < x - 1; odd *= 2, power = power * power % x) passes |= power == x - 1;
        if (!passes) return false;
    }
    return true;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    for (ll x; t--;) cin >> x, cout << (is_prime(x) ? "YES\n" : "NO\n");
}
