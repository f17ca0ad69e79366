// Takes the depth from the longest run of opening brackets.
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
    size_t depth = 0, run = 0;
    for (int i = 0; i < n; i++) {
        if (s[i] == '(') open.push_back(i);
        else sum += i - open.back(), open.pop_back();
        run = s[i] == '(' ? run + 1 : 0;
        depth = max(depth, run);
    }
    cout << sum << " " << depth << "\n";
}
