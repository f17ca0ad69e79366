// Scans the stack each time.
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
        if (int x; word == "push") cin >> x, most.push_back(x);
        else most.pop_back();
        cout << *max_element(most.begin(), most.end()) << "\n";
    }
}
