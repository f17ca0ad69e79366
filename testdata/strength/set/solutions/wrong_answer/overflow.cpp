// Sums in 32 bits.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q, x;
    cin >> q;
    set<int> all;
    int sum = 0;
    for (string word; q--;) {
        cin >> word >> x;
        if (word == "add") all.insert(x), sum += x;
        else all.erase(x), sum -= x;
        cout << sum << " " << (all.empty() ? 0 : *all.begin()) << "\n";
    }
}
