// Crashes: a queue of 500000 entries cannot hold every placement.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (n, m) = (next(), next());
    let mut sum = vec![vec![0; m + 1]; n + 1];
    for r in 1..=n {
        for c in 1..=m {
            sum[r][c] = next() + sum[r - 1][c] + sum[r][c - 1] - sum[r - 1][c - 1];
        }
    }
    let (h, w, sr, sc, fr, fc) = (next(), next(), next(), next(), next(), next());
    let mut dist = vec![vec![-1; m + 2]; n + 2];
    dist[sr][sc] = 0;
    let mut queue = vec![(sr, sc); 500_000];
    let (mut head, mut tail) = (0, 1);
    while head < tail {
        let (r, c) = queue[head];
        head += 1;
        for (y, x) in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] {
            let (bottom, right) = (y + h - 1, x + w - 1);
            if y < 1 || x < 1 || bottom > n || right > m || dist[y][x] >= 0 {
                continue;
            }
            if sum[bottom][right] + sum[y - 1][x - 1] == sum[y - 1][right] + sum[bottom][x - 1] {
                dist[y][x] = dist[r][c] + 1;
                queue[tail] = (y, x);
                tail += 1;
            }
        }
    }
    println!("{}", dist[fr][fc]);
}
