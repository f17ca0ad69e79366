// Wrong on large boards: A* that adds 1% to its estimate, to break ties.
#include <iostream>
#include <queue>
#include <tuple>
using namespace std;

int sum[1001][1001], dist[1001][1001];
bool closed[1001][1001];
int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m, h, w, sr, sc, fr, fc;
    cin >> n >> m;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) {
            int cell;
            cin >> cell;
            sum[r][c] = cell + sum[r - 1][c] + sum[r][c - 1] - sum[r - 1][c - 1];
            dist[r][c] = -1;
        }
    cin >> h >> w >> sr >> sc >> fr >> fc;
    priority_queue<tuple<int, int, int>> q;
    q.push({0, sr, sc});
    dist[sr][sc] = 0;
    while (!q.empty()) {
        auto [promise, r, c] = q.top();
        q.pop();
        if (r == fr && c == fc) break;
        if (closed[r][c]) continue;
        closed[r][c] = true;
        for (int d = 0; d < 4; d++) {
            int nr = r + dr[d], nc = c + dc[d];
            int br = nr + h - 1, bc = nc + w - 1;
            if (nr < 1 || nc < 1 || br > n || bc > m || closed[nr][nc]) continue;
            if (dist[nr][nc] != -1 && dist[nr][nc] <= dist[r][c] + 1) continue;
            if (sum[br][bc] - sum[nr - 1][bc] - sum[br][nc - 1] + sum[nr - 1][nc - 1] > 0) continue;
            dist[nr][nc] = dist[r][c] + 1;
            q.push({-100 * dist[nr][nc] - 101 * (abs(nr - fr) + abs(nc - fc)), nr, nc});
        }
    }
    cout << dist[fr][fc] << '\n';
}
