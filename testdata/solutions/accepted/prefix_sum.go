// Right: 2D prefix sums and a queue.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var in = bufio.NewReaderSize(os.Stdin, 1<<16)
var sum, dist [1001][1001]int32

func next() int {
	value := 0
	for digit, _ := in.ReadByte(); digit >= '0'; digit, _ = in.ReadByte() {
		value = value*10 + int(digit-'0')
	}
	return value
}

func main() {
	n, m := next(), next()
	for r := 1; r <= n; r++ {
		for c := 1; c <= m; c++ {
			sum[r][c] = int32(next()) + sum[r-1][c] + sum[r][c-1] - sum[r-1][c-1]
		}
	}
	h, w, sr, sc, fr, fc := next(), next(), next(), next(), next(), next()
	dist[sr][sc] = 1
	for queue := [][2]int{{sr, sc}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, step := range [4][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			r, c := at[0]+step[0], at[1]+step[1]
			bottom, right := r+h-1, c+w-1
			if r < 1 || c < 1 || bottom > n || right > m || dist[r][c] > 0 {
				continue
			}
			if sum[bottom][right]+sum[r-1][c-1] == sum[r-1][right]+sum[bottom][c-1] {
				dist[r][c] = dist[at[0]][at[1]] + 1
				queue = append(queue, [2]int{r, c})
			}
		}
	}
	fmt.Println(dist[fr][fc] - 1)
}
