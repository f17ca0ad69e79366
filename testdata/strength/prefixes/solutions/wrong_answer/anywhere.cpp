// Finds the word anywhere in the other.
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
        while (!chain.empty() && w.find(chain.back()) == string::npos) chain.pop_back();
        count += chain.size();
        chain.push_back(w);
    }
    cout << count << "\n";
}
