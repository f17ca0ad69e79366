// Keeps distances below n + m.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, best = 0;
    cin >> n >> m;
    string g, row;
    while (cin >> row) g += row + ".";
    vector<int> far(g.size(), -1), order = {int(g.find('#'))};
    far[order[0]] = 0;
    for (size_t i = 0; i < order.size(); i++)
        for (int step : {1, -1, m + 1, -m - 1})
            if (int at = order[i], to = at + step; 0 <= to && to < int(g.size()) && g[to] == '#' && far[to] < 0)
                best = far[to] = far[at] + 1, order.push_back(to);
    cout << min(best, n + m - 2) << "\n";
}
