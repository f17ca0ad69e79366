#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, a;
    scanf("%d", &n);
    map<int, int> seen;
    unsigned pairs = 0;
    while (n-- && scanf("%d", &a) == 1) pairs += seen[a]++;
    printf("%lld\n", (long long)pairs);
}
