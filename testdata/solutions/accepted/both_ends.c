// Right: finds placements by runs of free cells, then searches from both ends, layer by layer.
#include <stdio.h>

static int run[1002][1002], tall[1002][1002], side[1004004], dist[1004004];
static int queue[2][1000000], head[2], tail[2];
static char wall[1002][1002];

static int next_int(void) {
    int value = 0, digit;
    while ((digit = getchar_unlocked()) >= '0') value = value * 10 + digit - '0';
    return value;
}

int main(void) {
    int n = next_int(), m = next_int();
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++) wall[r][c] = next_int();
    int h = next_int(), w = next_int();
    int sr = next_int(), sc = next_int(), fr = next_int(), fc = next_int();
    int stride = m + 2;
    for (int r = n; r >= 1; r--)
        for (int c = m; c >= 1; c--) {
            run[r][c] = wall[r][c] ? 0 : run[r][c + 1] + 1;
            tall[r][c] = run[r][c] >= w ? tall[r + 1][c] + 1 : 0;
            if (tall[r][c] >= h) side[r * stride + c] = 3;
        }
    int start = sr * stride + sc, goal = fr * stride + fc;
    int answer = start == goal ? 0 : -1;
    if (side[goal] == 3) queue[1][tail[1]++] = goal;
    queue[0][tail[0]++] = start;
    side[start] = 1;
    side[goal] = 2;
    int step[4] = {1, -1, stride, -stride};
    for (int turn = 0; answer < 0 && head[0] < tail[0] && head[1] < tail[1]; turn = 1 - turn) {
        int end = tail[turn];
        while (head[turn] < end) {
            int at = queue[turn][head[turn]++];
            for (int d = 0; d < 4; d++) {
                int to = at + step[d];
                if (side[to] == 2 - turn) answer = dist[at] + dist[to] + 1;
                if (side[to] != 3) continue;
                side[to] = turn + 1;
                dist[to] = dist[at] + 1;
                queue[turn][tail[turn]++] = to;
            }
        }
    }
    printf("%d\n", answer);
    return 0;
}
