#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> tree(n + 1);
    ll count = 0;
    for (int i = 0, p; i < n; i++) {
        cin >> p;
        count += i;
        for (int j = p; j > 0; j -= j & -j) count -= tree[j];
        for (int j = p; j <= n; j += j & -j) tree[j]++;
    }
    cout << count << "\n";
}
