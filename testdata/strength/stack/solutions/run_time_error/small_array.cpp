// Has room for 10^5 values.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q;
    cin >> q;
    vector<int> most = {0};
    for (string word; q--;) {
        cin >> word;
        if (int x; word == "push") cin >> x, most.push_back(max(x, most.back()));
        else most.pop_back();
        assert(most.size() <= 100001);
        cout << most.back() << "\n";
    }
}
