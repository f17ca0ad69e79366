// Tries all pairs.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<ll> balance(n);
    ll count = 0;
    for (int i = 0; i < n; i++) {
        cin >> balance[i], balance[i] += i ? balance[i - 1] : 0;
        for (int j = 0; j < i; j++) count += balance[j] < balance[i];
    }
    cout << count << "\n";
}
