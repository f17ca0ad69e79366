#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& one : a) scanf("%d", &one);
    int best = 0;
    for (int i = 1; i < n; i++) {
        if (a[i] >= a[best]) best = i;
    }
    printf("%d\n", best + 1);
}
