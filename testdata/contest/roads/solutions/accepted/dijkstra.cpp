#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <vector>
using namespace std;

using Length = long long;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int u, v, w; m-- && scanf("%d %d %d", &u, &v, &w) == 3;) {
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<bool> settled(n + 1);
    priority_queue<pair<long long, int>> open;
    open.push({0, 1});
    while (open.top().second != n) {
        auto [minus, town] = open.top();
        open.pop();
        if (settled[town]) continue;
        settled[town] = true;
        for (auto [next, w] : roads[town]) open.push({minus - w, next});
    }
    printf("%lld\n", (long long)Length(-open.top().first));
}
