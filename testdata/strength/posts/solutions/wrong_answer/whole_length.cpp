// Never tries the whole length.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, k, length;
    cin >> n >> k >> length;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    auto fits = [&](ll gap) {
        int count = 1, last = 0;
        for (int x : a)
            if (x - last >= gap) count++, last = x;
        return count >= k;
    };
    ll low = 1, high = length;
    while (high - low > 1) (fits((low + high) / 2) ? low : high) = (low + high) / 2;
    cout << low << "\n";
}
