// Compares only neighbours.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<string> words(n), chain;
    ll count = 0;
    for (auto &w : words) {
        cin >> w;
        while (!chain.empty() && w.rfind(chain.back(), 0) != 0) chain.pop_back();
        count += chain.size();
        chain = {w};
    }
    cout << count << "\n";
}
