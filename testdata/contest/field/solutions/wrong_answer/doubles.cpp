#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <vector>
using namespace std;

using Area = double;

int main() {
    int n;
    scanf("%d", &n);
    vector<long long> x(n), y(n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &x[i], &y[i]);
    Area twice = 0;
    for (int i = 0; i < n; i++) twice += Area(x[i]) * y[(i + 1) % n] - Area(y[i]) * x[(i + 1) % n];
    printf("%lld\n", (long long)twice);
}
