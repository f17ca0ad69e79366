#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, count = 0;
    string s, p;
    cin >> n >> m >> s >> p;
    string all = p + "#" + s;
    vector<int> border(all.size());
    for (size_t i = 1; i < all.size(); i++) {
        int k = border[i - 1];
        while (k > 0 && all[i] != all[k]) k = border[k - 1];
        border[i] = k + (all[i] == all[k]);
        count += border[i] == m;
    }
    cout << count << "\n";
}
