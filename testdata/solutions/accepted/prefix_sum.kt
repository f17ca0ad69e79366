// Right: 2D prefix sums and a queue.
val input = java.io.StreamTokenizer(System.`in`.bufferedReader())

fun next(): Int {
    input.nextToken()
    return input.nval.toInt()
}

fun main() {
    val n = next()
    val m = next()
    val sum = Array(n + 1) { IntArray(m + 1) }
    for (r in 1..n) for (c in 1..m) sum[r][c] = next() + sum[r - 1][c] + sum[r][c - 1] - sum[r - 1][c - 1]
    val (h, w, sr, sc) = IntArray(4) { next() }
    val (fr, fc) = IntArray(2) { next() }
    val dist = Array(n + 1) { IntArray(m + 1) }
    val queue = java.util.ArrayDeque<Int>()
    fun visit(r: Int, c: Int, moves: Int) {
        val bottom = r + h - 1
        val right = c + w - 1
        if (r < 1 || c < 1 || bottom > n || right > m || dist[r][c] > 0) return
        if (sum[bottom][right] + sum[r - 1][c - 1] > sum[r - 1][right] + sum[bottom][c - 1]) return
        dist[r][c] = moves
        queue.add(r * 1024 + c)
    }
    visit(sr, sc, 1)
    while (!queue.isEmpty()) {
        val at = queue.poll()
        val r = at / 1024
        val c = at % 1024
        val moves = dist[r][c] + 1
        visit(r - 1, c, moves)
        visit(r + 1, c, moves)
        visit(r, c - 1, moves)
        visit(r, c + 1, moves)
    }
    println(dist[fr][fc] - 1)
}
