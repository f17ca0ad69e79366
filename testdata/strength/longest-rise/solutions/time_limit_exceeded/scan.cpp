// Scans for the place.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> tails;
    for (int a; n--;) {
        cin >> a;
        auto at = find_if(tails.begin(), tails.end(), [&](int b) { return b >= a; });
        if (at == tails.end()) tails.push_back(a);
        else *at = a;
    }
    cout << tails.size() << "\n";
}
