// Right: marks what each wall blocks in a difference table, then runs A* on a double-ended queue.
#include <stdio.h>
#include <stdlib.h>

static int blocked[1001][1001], best[1000][1000], deque[8000000];
static char wall[1000][1000];

static int next_int(void) {
    int value = 0, digit;
    while ((digit = getchar_unlocked()) >= '0') value = value * 10 + digit - '0';
    return value;
}

int main(void) {
    int n = next_int(), m = next_int();
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) wall[r][c] = next_int();
    int h = next_int(), w = next_int();
    int sr = next_int() - 1, sc = next_int() - 1;
    int fr = next_int() - 1, fc = next_int() - 1;
    int infinity = 1000000;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            best[r][c] = infinity;
            if (!wall[r][c]) continue;
            int top = r < h ? 0 : r - h + 1, left = c < w ? 0 : c - w + 1;
            blocked[top][left] += 1;
            blocked[top][c + 1] -= 1;
            blocked[r + 1][left] -= 1;
            blocked[r + 1][c + 1] += 1;
        }
    for (int r = 0; r < n; r++)
        for (int c = 1; c < m; c++) blocked[r][c] += blocked[r][c - 1];
    for (int r = 1; r < n; r++)
        for (int c = 0; c < m; c++) blocked[r][c] += blocked[r - 1][c];
    int dr[4] = {0, 0, 1, -1}, dc[4] = {1, -1, 0, 0};
    int front = 4000000, back = front;
    deque[back++] = sr * 1000 + sc;
    best[sr][sc] = 0;
    while (front < back) {
        int r = deque[front] / 1000, c = deque[front] % 1000;
        front += 1;
        if (r == fr && c == fc) break;
        for (int d = 0; d < 4; d++) {
            int nr = r + dr[d], nc = c + dc[d];
            if (nr < 0 || nc < 0 || nr > n - h || nc > m - w) continue;
            if (blocked[nr][nc] > 0 || best[nr][nc] <= best[r][c] + 1) continue;
            best[nr][nc] = best[r][c] + 1;
            if (abs(nr - fr) + abs(nc - fc) < abs(r - fr) + abs(c - fc)) deque[--front] = nr * 1000 + nc;
            else deque[back++] = nr * 1000 + nc;
        }
    }
    printf("%d\n", best[fr][fc] < infinity ? best[fr][fc] : -1);
    return 0;
}
