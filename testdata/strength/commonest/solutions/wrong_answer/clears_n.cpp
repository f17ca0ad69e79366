// Clears only the first n counts.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int times[1000001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    for (int n; t--;) {
        cin >> n;
        vector<int> a(n);
        int best = 0;
        for (int &x : a) cin >> x, best = max(best, ++times[x]);
        fill(times, times + n + 1, 0);
        cout << best << "\n";
    }
}
