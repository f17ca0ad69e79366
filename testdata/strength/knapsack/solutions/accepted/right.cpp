#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, c;
    cin >> n >> c;
    vector<ll> best(c + 1);
    for (int w, v; n--;) {
        cin >> w >> v;
        for (int room = c; room >= w; room--) best[room] = max<ll>(best[room], best[room - w] + v);
    }
    cout << best[c] << "\n";
}
