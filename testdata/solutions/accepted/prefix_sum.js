// Right: 2D prefix sums and a queue.
const bytes = require("fs").readFileSync("/dev/stdin");
let position = 0;
function next() {
  let value = 0;
  for (let digit; (digit = bytes[position++]) >= 48; ) value = value * 10 + digit - 48;
  return value;
}

const n = next(), m = next(), row = 1024;
const sum = new Int32Array(row * row), dist = new Int32Array(row * row);
for (let r = 1; r <= n; r++)
  for (let at = r * row + 1; at <= r * row + m; at++) sum[at] = next() + sum[at - row] + sum[at - 1] - sum[at - row - 1];
const h = next(), w = next(), start = next() * row + next(), goal = next() * row + next();
const queue = [start];
dist[start] = 1;
for (const from of queue)
  for (const to of [from - row, from + row, from - 1, from + 1]) {
    const r = to >> 10, c = to & 1023, above = to - row - 1, below = above + h * row;
    if (r < 1 || c < 1 || r + h - 1 > n || c + w - 1 > m || dist[to]) continue;
    if (sum[below + w] + sum[above] > sum[below] + sum[above + w]) continue;
    dist[to] = dist[from] + 1;
    queue.push(to);
  }
console.log(dist[goal] - 1);
