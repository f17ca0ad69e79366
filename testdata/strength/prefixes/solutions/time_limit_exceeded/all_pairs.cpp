// Compares all pairs.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<string> words(n);
    ll count = 0;
    for (int i = 0; i < n; i++) {
        cin >> words[i];
        for (int j = 0; j < i; j++) count += words[i].rfind(words[j], 0) == 0;
    }
    cout << count << "\n";
}
