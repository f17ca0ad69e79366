// Sums in 32 bits.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q;
    cin >> q;
    vector<ll> price = {0};
    int sum = 0;
    for (int kind, x; q--;) {
        cin >> kind >> x;
        if (kind == 1) price.push_back(x), sum += x;
        else sum -= price[x], price[x] = 0;
        cout << sum << "\n";
    }
}
