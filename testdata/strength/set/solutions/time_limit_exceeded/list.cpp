// Scans a list for the least.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q, x;
    cin >> q;
    vector<int> all;
    ll sum = 0;
    for (string word; q--;) {
        cin >> word >> x;
        if (word == "add") all.push_back(x), sum += x;
        else all.erase(find(all.begin(), all.end(), x)), sum -= x;
        cout << sum << " " << (all.empty() ? 0 : *min_element(all.begin(), all.end())) << "\n";
    }
}
