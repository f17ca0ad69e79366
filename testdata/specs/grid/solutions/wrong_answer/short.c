// Counts in 16 bits.
#include <stdio.h>
static char g[302][303];
static int queue[90000][2];
int main(void) {
    int n, m, tail = 0, dr[] = {0, 1, 0, -1}, dc[] = {1, 0, -1, 0};
    scanf("%d %d", &n, &m);
    for (int r = 1; r <= n; r++) {
        scanf("%s", g[r] + 1);
        for (int c = 1; c <= m; c++)
            if (g[r][c] == 'S') queue[0][0] = r, queue[0][1] = c, tail = 1;
    }
    for (int head = 0; head < tail; head++)
        for (int d = 0; d < 4; d++) {
            int r = queue[head][0] + dr[d], c = queue[head][1] + dc[d];
            if (c <= m && g[r][c] == '.') g[r][c] = 'S', queue[tail][0] = r, queue[tail++][1] = c;
        }
    printf("%d\n", (unsigned short)tail);
}
