// Takes the vertex halfway round for the farthest.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<ll> x(n), y(n);
    for (int i = 0; i < n; i++) cin >> x[i] >> y[i];
    auto cross = [&](int i, int j) {
        return (x[(i + 1) % n] - x[i]) * (y[(j + 1) % n] - y[j]) - (y[(i + 1) % n] - y[i]) * (x[(j + 1) % n] - x[j]);
    };
    auto far = [&](int i, int j) { return (x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]); };
    __int128 area = 0;
    ll best = 0;
    for (int i = 0, j = 1; i < n; i++) {
        area += x[i] * y[(i + 1) % n] - y[i] * x[(i + 1) % n];
        j = (i + n / 2) % n;
        best = max({best, far(i, j), far((i + 1) % n, j)});
    }
    cout << ll(area) << " " << best << "\n";
}
