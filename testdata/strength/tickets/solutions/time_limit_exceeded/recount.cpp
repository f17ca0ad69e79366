// Adds up all the prices each time.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q;
    cin >> q;
    vector<ll> price = {0};
    ll sum = 0;
    for (int kind, x; q--;) {
        cin >> kind >> x;
        if (kind == 1) price.push_back(x), sum += x;
        else sum -= price[x], price[x] = 0;
        cout << accumulate(price.begin(), price.end(), 0LL) << "\n";
    }
}
