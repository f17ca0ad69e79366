// Compares hashes modulo 2^64.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, count = 0;
    string s, p;
    cin >> n >> m >> s >> p;
    unsigned long long wanted = 0, window = 0, power = 1;
    for (char c : p) wanted = wanted * 131 + c, power *= 131;
    for (int i = 0; i < n; i++) {
        window = window * 131 + s[i] - (i >= m ? power * s[i - m] : 0);
        count += i >= m - 1 && window == wanted;
    }
    cout << count << "\n";
}
