// Marks a value as deleted for good.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q, x;
    cin >> q;
    priority_queue<int> heap;
    set<int> gone;
    ll sum = 0;
    for (string word; q--;) {
        cin >> word >> x;
        if (word == "add") heap.push(-x), sum += x;
        else gone.insert(x), sum -= x;
        while (!heap.empty() && gone.count(-heap.top())) heap.pop();
        cout << sum << " " << (heap.empty() ? 0 : -heap.top()) << "\n";
    }
}
