# Wrong: a float holds only about 16 digits.
a, b = map(float, input().split())
print(int(a + b))
