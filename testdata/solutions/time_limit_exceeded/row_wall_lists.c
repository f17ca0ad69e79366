// Slow: loops over a list of the walls in each row that the rectangle covers.
#include <stdio.h>

static int n, m, h, w, sr, sc, fr, fc, head, tail;
static int wall[1003][1003], dist[1003][1003], queue[1100000];
static int wall_column[1003][1003], walls[1003];
static const int dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, -1, 1};

static int fits(int r, int c) {
    if (r < 1 || c < 1 || r + h - 1 > n || c + w - 1 > m) return 0;
    for (int y = r; y < r + h; y++)
        for (int i = 0; i < walls[y]; i++)
            if (c <= wall_column[y][i] && wall_column[y][i] < c + w) return 0;
    return 1;
}

static int search(void) {
    queue[tail++] = sr * 1024 + sc;
    dist[sr][sc] = 1;
    while (head != tail) {
        int at = queue[head++], r = at / 1024, c = at % 1024;
        if (r == fr && c == fc) return dist[r][c] - 1;
        for (int d = 0; d < 4; d++) {
            int nr = r + dr[d], nc = c + dc[d];
            if (dist[nr][nc] || !fits(nr, nc)) continue;
            dist[nr][nc] = dist[r][c] + 1;
            queue[tail++] = nr * 1024 + nc;
        }
    }
    return -1;
}

int main(void) {
    scanf("%d %d\n", &n, &m);
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) {
            wall[r][c] = getchar_unlocked() - '0';
            getchar_unlocked();
            if (wall[r][c]) wall_column[r][walls[r]++] = c;
        }
    scanf("%d %d %d %d %d %d", &h, &w, &sr, &sc, &fr, &fc);
    printf("%d\n", search());
    return 0;
}
