// Right: each move scans only the edge that enters new cells.
#include <stdio.h>

static char wall[1000][1000], seen[1000][1000];
static int qr[1000000], qc[1000000], qd[1000000], head, tail;
static int n, m, h, w;

static int next_int(void) {
    int value = 0, digit;
    while ((digit = getchar_unlocked()) >= '0') value = value * 10 + digit - '0';
    return value;
}

static int row_is_free(int r, int c) {
    for (int i = 0; i < w; i++)
        if (wall[r][c + i]) return 0;
    return 1;
}

static int column_is_free(int r, int c) {
    for (int i = 0; i < h; i++)
        if (wall[r + i][c]) return 0;
    return 1;
}

static void push(int r, int c, int d) {
    seen[r][c] = 1;
    qr[tail] = r;
    qc[tail] = c;
    qd[tail] = d;
    tail += 1;
}

int main(void) {
    n = next_int(), m = next_int();
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) wall[r][c] = next_int();
    h = next_int(), w = next_int();
    int sr = next_int() - 1, sc = next_int() - 1;
    int fr = next_int() - 1, fc = next_int() - 1;
    int answer = -1;
    push(sr, sc, 0);
    while (head < tail) {
        int r = qr[head], c = qc[head], d = qd[head];
        head += 1;
        if (r == fr && c == fc) {
            answer = d;
            break;
        }
        if (r > 0 && !seen[r - 1][c] && row_is_free(r - 1, c)) push(r - 1, c, d + 1);
        if (r + h < n && !seen[r + 1][c] && row_is_free(r + h, c)) push(r + 1, c, d + 1);
        if (c > 0 && !seen[r][c - 1] && column_is_free(r, c - 1)) push(r, c - 1, d + 1);
        if (c + w < m && !seen[r][c + 1] && column_is_free(r, c + w)) push(r, c + 1, d + 1);
    }
    printf("%d\n", answer);
    return 0;
}
