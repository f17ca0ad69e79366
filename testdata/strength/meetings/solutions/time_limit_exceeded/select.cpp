// Looks through all the intervals for each that it takes.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, count = 0, end = -1;
    cin >> n;
    vector<pair<int, int>> all(n);
    for (auto &[r, l] : all) cin >> l >> r;
    for (;; count++) {
        int best = INT_MAX;
        for (auto [r, l] : all)
            if (l > end) best = min(best, r);
        if (best == INT_MAX) break;
        end = best;
    }
    cout << count << "\n";
}
