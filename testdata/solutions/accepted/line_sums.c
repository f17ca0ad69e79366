// Right: prefix sums of each row and column test the entering edge; the queue is a ring.
#include <stdio.h>

static int across[1001][1001], down[1001][1001], ring[131072];
static char seen[1002][1002];

static int next_int(void) {
    int value = 0, digit;
    while ((digit = getchar_unlocked()) >= '0') value = value * 10 + digit - '0';
    return value;
}

int main(void) {
    int n = next_int(), m = next_int();
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) {
            int cell = next_int();
            across[r][c] = across[r][c - 1] + cell;
            down[r][c] = down[r - 1][c] + cell;
        }
    int h = next_int(), w = next_int();
    int sr = next_int(), sc = next_int(), fr = next_int(), fc = next_int();
    int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
    int size = 131072, head = 0, tail = 1;
    ring[0] = sr * 1024 + sc;
    seen[sr][sc] = 1;
    for (int moves = 0; head != tail; moves++) {
        for (int end = tail; head != end; head = (head + 1) % size) {
            int r = ring[head] / 1024, c = ring[head] % 1024;
            if (r == fr && c == fc) {
                printf("%d\n", moves);
                return 0;
            }
            for (int d = 0; d < 4; d++) {
                int nr = r + dr[d], nc = c + dc[d];
                if (nr == 0 || nc == 0 || nr + h - 1 > n || nc + w - 1 > m || seen[nr][nc]) continue;
                int row = d == 0 ? nr : nr + h - 1, column = d == 2 ? nc : nc + w - 1;
                if (d < 2 && across[row][nc + w - 1] != across[row][nc - 1]) continue;
                if (d >= 2 && down[nr + h - 1][column] != down[nr - 1][column]) continue;
                seen[nr][nc] = 1;
                ring[tail] = nr * 1024 + nc;
                tail = (tail + 1) % size;
            }
        }
    }
    printf("-1\n");
    return 0;
}
