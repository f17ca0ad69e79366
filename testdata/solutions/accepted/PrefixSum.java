// Right: 2D prefix sums and a queue.
import java.io.*;
import java.util.*;

public class PrefixSum {
    static DataInputStream in = new DataInputStream(new BufferedInputStream(System.in, 1 << 16));

    static int next() throws IOException {
        int value = 0;
        for (int digit = in.read(); digit >= '0'; digit = in.read()) value = value * 10 + digit - '0';
        return value;
    }

    public static void main(String[] args) throws IOException {
        int n = next(), m = next();
        int[][] sum = new int[n + 1][m + 1], dist = new int[n + 1][m + 1];
        for (int r = 1; r <= n; r++)
            for (int c = 1; c <= m; c++) sum[r][c] = next() + sum[r - 1][c] + sum[r][c - 1] - sum[r - 1][c - 1];
        int h = next(), w = next(), sr = next(), sc = next(), fr = next(), fc = next();
        int[] dr = {-1, 1, 0, 0}, dc = {0, 0, -1, 1};
        Deque<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {sr, sc});
        dist[sr][sc] = 1;
        while (!queue.isEmpty()) {
            int[] at = queue.poll();
            for (int d = 0; d < 4; d++) {
                int r = at[0] + dr[d], c = at[1] + dc[d], bottom = r + h - 1, right = c + w - 1;
                if (r < 1 || c < 1 || bottom > n || right > m || dist[r][c] > 0) continue;
                if (sum[bottom][right] + sum[r - 1][c - 1] > sum[r - 1][right] + sum[bottom][c - 1]) continue;
                dist[r][c] = dist[at[0]][at[1]] + 1;
                queue.add(new int[] {r, c});
            }
        }
        System.out.println(dist[fr][fc] - 1);
    }
}
