double mean(long long a, long long b);
