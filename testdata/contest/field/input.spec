n
repeat n { x y }
3 <= n <= 1000
|x|, |y| <= 1e9
polygon(x, y)
