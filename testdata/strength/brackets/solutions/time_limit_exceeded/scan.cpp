// Scans for the partner of each bracket.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    string s;
    cin >> n >> s;
    vector<int> open;
    ll sum = 0;
    size_t depth = 0;
    for (int i = 0; i < n; i++) {
        if (s[i] == '(') open.push_back(i);
        else {
            int j = i;
            for (int balance = 1; balance;) balance += s[--j] == ')' ? 1 : -1;
            sum += i - j, open.pop_back();
        }
        depth = max(depth, open.size());
    }
    cout << sum << " " << depth << "\n";
}
