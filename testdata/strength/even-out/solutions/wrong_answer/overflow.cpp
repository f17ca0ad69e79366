// Counts in 32 bits.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    int carried = 0, moves = 0;
    for (int a; n--;) cin >> a, carried += a - 1000, moves += abs(carried);
    cout << moves << "\n";
}
