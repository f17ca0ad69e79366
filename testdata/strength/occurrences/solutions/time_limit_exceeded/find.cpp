// Calls find from each match on.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, count = 0;
    string s, p;
    cin >> n >> m >> s >> p;
    for (size_t at = s.find(p); at != string::npos; at = s.find(p, at + 1)) count++;
    cout << count << "\n";
}
