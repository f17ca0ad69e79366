#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int q, kind, x;
    scanf("%d", &q);
    vector<int> greatest = {0};
    while (q-- && scanf("%d", &kind) == 1) {
        if (kind == 1) {
            scanf("%d", &x);
            greatest.push_back(x);
        } else {
            greatest.pop_back();
        }
        printf("%d\n", greatest.back());
    }
}
