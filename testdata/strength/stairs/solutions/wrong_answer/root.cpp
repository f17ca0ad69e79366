// Takes a root in floating point.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    ll n;
    cin >> n;
    cout << ll((sqrt(8.0 * n + 1) - 1) / 2) << "\n";
}
