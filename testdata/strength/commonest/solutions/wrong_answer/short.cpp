// Counts in 16 bits.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

unsigned short times[1000001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    for (int n; t--;) {
        cin >> n;
        vector<int> a(n);
        int best = 0;
        for (int &x : a) cin >> x, best = max<int>(best, ++times[x]);
        for (int x : a) times[x] = 0;
        cout << best << "\n";
    }
}
