int part(int n) { return {{least}}; }
