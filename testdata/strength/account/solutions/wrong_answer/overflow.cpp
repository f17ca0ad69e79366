// Counts in 32 bits.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<ll> balance(n);
    for (int i = 0; i < n; i++) cin >> balance[i], balance[i] += i ? balance[i - 1] : 0;
    vector<ll> sorted = balance, tree(n + 2);
    sort(sorted.begin(), sorted.end());
    int count = 0;
    for (ll b : balance) {
        int rank = lower_bound(sorted.begin(), sorted.end(), b) - sorted.begin();
        for (int j = rank; j > 0; j -= j & -j) count += tree[j];
        for (int j = rank + 1; j <= n; j += j & -j) tree[j]++;
    }
    cout << count << "\n";
}
