// Keeps the values in a set, which loses repeats.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q;
    cin >> q;
    vector<int> all;
    set<int> most = {0};
    for (string word; q--;) {
        cin >> word;
        if (int x; word == "push") cin >> x, all.push_back(x), most.insert(x);
        else most.erase(all.back()), all.pop_back();
        cout << *most.rbegin() << "\n";
    }
}
