// Skips an interval that starts at 0.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, count = 0, end = 0;
    cin >> n;
    vector<pair<int, int>> all(n);
    for (auto &[r, l] : all) cin >> l >> r;
    sort(all.begin(), all.end());
    for (auto [r, l] : all)
        if (l > end) count++, end = r;
    cout << count << "\n";
}
