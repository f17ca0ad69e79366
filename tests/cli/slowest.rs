//! `stress --slowest`, on three classic weaknesses. Each program counts its own steps.

use crate::support::Workspace;

const QUICKSORT: &str = r#"
int a[20000]; long long steps;
void sort(int low, int high) {
    if (low >= high) return;
    int end = low, swap;
    for (int i = low + 1; i <= high; i++, steps++) if (a[i] < a[low]) swap = a[++end], a[end] = a[i], a[i] = swap;
    swap = a[end], a[end] = a[low], a[low] = swap;
    sort(low, end - 1), sort(end + 1, high);
}
int main() { int n; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i); sort(0, n - 1); printf("%lld\n", steps); }"#;

const HASH_TABLE: &str = r#"
int head[10007], next[20001], key[20001]; long long steps;
int main() {
    int n; scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", key + i);
        int at = head[key[i] % 10007];
        while (at && key[at] != key[i]) at = next[at], steps++;
        if (!at) next[i] = head[key[i] % 10007], head[key[i] % 10007] = i;
    }
    printf("%lld\n", steps);
}"#;

const UNION_FIND: &str = r#"
int parent[20001]; long long steps;
int find(int v) { while (parent[v]) v = parent[v], steps++; return v; }
int main() {
    int n, m, u, v; scanf("%d %d", &n, &m);
    while (m--) { scanf("%d %d", &u, &v); u = find(u), v = find(v); if (u != v) parent[u] = v; }
    printf("%lld\n", steps);
}"#;

const ARRAY: &str = "n; a[n]; 1 <= n <= 20000; 1 <= a <= 1e9";

/// The steps that `source` takes on the slowest input that is found.
fn steps(source: &str, spec: &str, flags: &str) -> u64 {
    let here = Workspace::new();
    here.write("a.c", source).write("in.spec", spec);
    here.run(&format!("stress a.c --slowest --spec in.spec --reference a.c --seed 1 {flags}"))
        .prints("of the limit")
        .prints("slowest existing case");
    here.read("slowest/slowest-01.out").trim().parse().unwrap()
}

#[test]
fn it_stops_at_an_input_that_is_far_past_the_limit() {
    needs!("gcc");
    assert!(steps(QUICKSORT, ARRAY, "--time-limit 30ms --duration 10m") > 20_000_000);
}

#[test]
fn an_input_on_which_it_hangs_is_a_failure() {
    needs!("gcc");
    let here = Workspace::new();
    here.write("a.c", "int main() { int n; scanf(\"%d\", &n); if (n == 1) pause(); for (volatile int i = 0; i < 9999999; i++); }");
    here.write("in.spec", "n; 1 <= n <= 9");
    let run = here.run("stress a.c --slowest --spec in.spec --time-limit 200ms --duration 10m");
    run.exits(1).prints("gives TLE");
}

#[test]
fn a_crash_is_not_lost_when_its_input_is_timed_again() {
    let here = Workspace::new();
    here.write("input.spec", "n; 1 <= n <= 9");
    here.script("a.sh", "mkdir once || exit 0; for i in $(seq 20000); do :; done; exit 5");
    here.run("stress --slowest --jobs 1 --duration 5s -- ./a.sh").exits(1).prints("gives RE");
}

#[test]
#[ignore = "slow"]
fn it_finds_a_quarter_of_the_worst_cost_in_thirty_seconds() {
    needs!("gcc");
    let pairs = 20_000 * 20_000 / 2;
    assert!(steps(QUICKSORT, ARRAY, "") >= pairs / 4);
    assert!(steps(HASH_TABLE, ARRAY, "") >= pairs / 4);
    assert!(
        steps(UNION_FIND, "n m; repeat m { u v }; 1 <= n, m <= 20000; 1 <= u, v <= n", "")
            >= pairs / 4
    );
}
