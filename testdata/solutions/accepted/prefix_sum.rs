// Right: 2D prefix sums and a queue.
use std::collections::VecDeque;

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
    let mut queue = VecDeque::from([(sr, sc)]);
    while let Some((r, c)) = queue.pop_front() {
        for (y, x) in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] {
            let (bottom, right) = (y + h - 1, x + w - 1);
            if y < 1 || x < 1 || bottom > n || right > m || dist[y][x] >= 0 {
                continue;
            }
            if sum[bottom][right] + sum[y - 1][x - 1] == sum[y - 1][right] + sum[bottom][x - 1] {
                dist[y][x] = dist[r][c] + 1;
                queue.push_back((y, x));
            }
        }
    }
    println!("{}", dist[fr][fc]);
}
