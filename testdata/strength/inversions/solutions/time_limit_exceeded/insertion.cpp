// Sorts by insertion.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> a(n);
    ll count = 0;
    for (int i = 0; i < n; i++) {
        cin >> a[i];
        for (int j = i; j > 0 && a[j - 1] > a[j]; j--) swap(a[j - 1], a[j]), count++;
    }
    cout << count << "\n";
}
