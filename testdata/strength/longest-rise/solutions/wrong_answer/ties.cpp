// Allows equal values.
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
        auto at = upper_bound(tails.begin(), tails.end(), a);
        if (at == tails.end()) tails.push_back(a);
        else *at = a;
    }
    cout << tails.size() << "\n";
}
