double mean(long long a, long long b) { return (a + b) / 2.0; }
