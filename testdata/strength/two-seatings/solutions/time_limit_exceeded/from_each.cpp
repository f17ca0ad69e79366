// Walks the cycle from each of its seats.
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
    for (int x : p) cin >> to[x];
    for (int start = 1; start <= n; start++) {
        int length = 0;
        for (int at = start; seen[at] != start; at = to[at]) seen[at] = start, length++;
        best = max(best, length);
    }
    cout << best << "\n";
}
