// Takes p to be in order.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, best = 0;
    cin >> n;
    vector<int> p(n), to(n + 1), seen(n + 1);
    for (int &x : p) cin >> x;
    for (int i = 1; i <= n; i++) cin >> to[i];
    for (int start = 1; start <= n; start++) {
        int length = 0;
        for (int at = start; !seen[at]; at = to[at]) seen[at] = 1, length++;
        best = max(best, length);
    }
    cout << best << "\n";
}
