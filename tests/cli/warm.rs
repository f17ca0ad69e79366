//! Warm runs: the same results as ordinary ones, under the same confinement, and nothing left behind.

use std::fs;
use std::path::PathBuf;

use rustix::process::Signal;

use crate::support::{Output, Workspace, signal, wait_until};

const SEARCH: &str =
    "--brute right.py --seed 1 --iterations 1000 --jobs 1 --verbose --time-limit 1500ms";

/// Each input is a number up to 40, and the answer is its double.
fn doubling() -> Workspace {
    let here = Workspace::new();
    here.write("input.spec", "n; 1 <= n <= 40").write("right.py", "print(2 * int(input()))");
    here
}

fn c(body: &str) -> String {
    let headers = ["stdio", "stdlib", "unistd", "signal", "pthread"]
        .map(|name| format!("#include <{name}.h>\n"));
    let deep = "int deep(int n) { volatile int one = 1; return n ? deep(n - 1) * one : 0; }";
    let show = "int n, runs;\nvoid *show(void *none) { printf(\"%d\\n\", 2 * n); return none; }";
    format!("{}{deep}\n{show}\nint main() {{ scanf(\"%d\", &n); {body} }}", headers.concat())
}

fn java(body: &str) -> String {
    format!(
        "import java.io.*; import java.util.*; class Main {{ static int runs;
        static int deep(int n) {{ return n == 0 ? 0 : 1 + deep(n - 1); }}
        public static void main(String[] a) throws Exception {{
        Scanner in = new Scanner(System.in); int n = in.nextInt(); {body} }} }}"
    )
}

fn python(body: &str) -> String {
    format!("import os, sys, threading, atexit\nn = int(input())\n{body}\n")
}

/// It passes all 40 inputs, and nearly all in warm runs that stood.
#[track_caller]
fn passes_warm(name: &str, source: &str) {
    let run = doubling().write(name, source).run(&format!("stress {name} {SEARCH}"));
    let run = run.exits(0).prints("on 40 inputs").prints("every input that the spec allows");
    let [warm, cold] =
        [" warm: ", ": "].map(|how| run.stderr.matches(&format!("ran {name}{how}")).count());
    assert!(warm == 40 && cold <= 3, "{warm} warm and {cold} cold of {source}");
}

/// It gets `verdict` on 30 and no other input, whether or not it is kept warm.
#[track_caller]
fn fails_alike(name: &str, source: &str, verdict: &str) {
    let shown = ["", "--cold"].map(|flag| {
        let here = doubling();
        let run = here.write(name, source).run(&format!("stress {name} {SEARCH} {flag}")).exits(1);
        assert_eq!(run.stderr.contains(&format!("ran {name} warm")), flag.is_empty());
        assert_eq!(here.read("counterexamples/counterexample-01.in"), "30\n");
        let run = run.prints(&format!("{verdict} on counterexample"));
        run.stdout.split_once('\n').unwrap().1.to_owned()
    });
    assert_eq!(shown[0], shown[1]);
}

#[test]
fn native_programs_start_afresh_and_end_as_they_would() {
    needs!("gcc", "g++", "rustc", "python3");
    passes_warm(
        "a.c",
        &c(
            "pthread_t one; n += runs++ + deep(300000); pthread_create(&one, 0, show, 0); pthread_join(one, 0); fclose(stdin); exit(0);",
        ),
    );
    passes_warm(
        "a.cpp",
        "#include <iostream>\nint read(); int n = read(), write;\nint read() { std::cin >> n; return n; }\n\
        struct Last { ~Last() { std::cout << 2 * n + write++; } } last;\nint main() {}",
    );
    passes_warm(
        "a.rs",
        "fn main() { let text = std::fs::read_to_string(\"/dev/stdin\").unwrap();
        let n: i32 = text.trim().parse().unwrap();
        std::thread::spawn(move || println!(\"{}\", 2 * n)).join().unwrap(); }",
    );
    fails_alike("a.c", &c("show(0); if (n == 30) _exit(0); fflush(stdout);"), "WA");
    fails_alike("a.c", &c("show(0); fflush(stdout); if (n == 30) raise(SIGTERM);"), "RE");
    fails_alike("a.c", &c("show(0); for (volatile int on = n == 30; on;);"), "TLE");
}

#[test]
fn python_starts_afresh_and_ends_as_it_would() {
    needs!("python3", "pypy3");
    for name in ["a.py", "a.pypy"] {
        for body in [
            "os.runs = getattr(os, 'runs', -1) + 1\nprint(2 * n + os.runs)\nsys.stdout.close()\nsys.stdin.close()\nexit()",
            "sys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 27)\nf = lambda k: k and f(k - 1)\n\
             threading.Timer(0.001, lambda: print(2 * n + f(20000))).start()",
            "import io\nsys.stdout = io.StringIO()\natexit.register(lambda: os.write(1, sys.stdout.getvalue().encode()))\n\
             if __name__ == '__main__': print(2 * n)",
        ] {
            passes_warm(name, &python(body));
        }
        fails_alike(name, &python("print(2 * n)\nif n == 30: os._exit(0)"), "WA");
        fails_alike(
            name,
            &python("print(2 * n)\nf = lambda k: k and f(k - 1)\nf(10**5 * (n == 30))"),
            "RE",
        );
    }
    passes_warm("a.py", &python("out = open(1, 'w')\nout.write(str(2 * n))"));
    fails_alike("a.py", &python("print(2 * n)\nwhile n == 30: pass"), "TLE");
}

#[test]
fn java_starts_afresh_and_ends_as_it_would() {
    needs!("javac", "python3");
    for body in [
        "if (System.getProperty(\"seen\") == null) System.out.println(2 * n + runs++ + deep(200000) - 200000);
         System.setProperty(\"seen\", \"\"); in.close(); System.out.close();",
        "PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
         new Thread(() -> { out.println(2 * n); out.close(); }).start();",
        "try { System.out.println(2 * n); System.exit(0); } finally { System.out.println(\"more\"); }",
    ] {
        passes_warm("A.java", &java(body));
    }
    fails_alike(
        "A.java",
        &java(
            "PrintWriter out = new PrintWriter(System.out); out.println(2 * n); if (n != 30) out.flush();",
        ),
        "WA",
    );
    fails_alike("A.java", &java("System.out.println(2 * n); if (n == 30) System.exit(7);"), "RE");
    fails_alike("A.java", &java("System.out.println(2 * n); while (n == 30);"), "TLE");
}

#[test]
fn a_program_that_cannot_be_kept_warm_runs_the_ordinary_way() {
    needs!("javac", "python3");
    let here = doubling();
    // Warm, both would print nothing, and so agree.
    let late = |answer: &str| {
        java(&format!(
            "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println({answer})));"
        ))
    };
    here.write("A.java", late("n == 9 ? 0 : 2 * n")).write("B.java", late("2 * n"));
    here.run("stress A.java --brute B.java --seed 1 --where n<=9")
        .exits(1)
        .prints("expected 18, found 0");
    here.write("a.py", python("print(2 * n + os.path.exists('mark'))\nopen('mark', 'w')"));
    here.run(&format!("stress a.py {SEARCH}")).exits(0).says("it leaves files behind");
}

#[test]
fn a_failure_that_only_a_warm_run_gives_is_not_shown_and_check_judges_no_warm_run() {
    needs!("python3");
    let here = doubling();
    here.write("a.py", python("print(2 * n + (n > 20 and os.path.exists('.stdout')))"));
    let run = here.run(&format!("stress a.py {SEARCH}")).exits(0).prints("on 40 inputs");
    run.says("a warm run failed, and an ordinary one on the same input did not");
    here.run("check a.py --spec input.spec --brute right.py --verbose").exits(0).omits("a.py warm");
}

#[test]
fn a_reference_that_is_slow_only_when_warm_or_only_when_cold_hides_no_failure() {
    needs!("python3");
    for stall in ["if is_warm: time.sleep(999)", "while not is_warm and time.process_time() < 2: 0"]
    {
        let here = doubling();
        let start = "import time\nis_warm = os.path.exists('.stdout')\nif n == 500:\n";
        here.write("right.py", python(&format!("{start}    {stall}\nprint(2 * n)")));
        here.write("input.spec", "n; n in [1, 2, 3, 500]")
            .write("a.py", python("print(2 * n % 9)"));
        let run =
            here.run(&format!("stress a.py {SEARCH} --only small/enumerated --shrink-runs 0"));
        run.exits(1).prints("expected 1000");
    }
}

#[test]
fn a_warm_program_is_confined() {
    needs!("gcc", "python3");
    let here = doubling();
    let secret = here.write("secret", "1").path("secret").display().to_string();
    let attempts = format!(
        "import socket\nfor attempt in (lambda: open({secret:?}), lambda: open({secret:?} + '2', 'w'), socket.socket):\n    \
         try: attempt(); n = 0\n    except OSError: pass\nprint(2 * n)"
    );
    passes_warm("a.py", &python(&attempts));
    // The search must end, in a failure, if any of them got a second process.
    here.write("a.c", c("if (fork() >= 0) n = 0; show(0);"));
    here.run(&format!("stress a.c {SEARCH}"))
        .exits(0)
        .says("warm: was killed")
        .omits("a.c warm: exited");
}

#[test]
fn no_server_outlives_the_command() {
    needs!("gcc", "javac", "python3");
    for ending in [Signal::KILL, Signal::INT] {
        let here = Workspace::new();
        here.write("input.spec", "n; 1 <= n <= 1e9")
            .write("A.java", java("System.out.println(2 * n);"));
        here.write("brute.c", c("show(0);")).write("validator.py", "");
        fs::create_dir(here.path("tmp")).unwrap();
        let tmp = here.path("tmp").canonicalize().unwrap();
        let servers = || {
            let folders = fs::read_dir("/proc")
                .unwrap()
                .flatten()
                .flat_map(|one| fs::read_link(one.path().join("cwd")));
            let is_servers =
                |folder: &PathBuf| !folder.exists() || folder.with_file_name("given").exists();
            folders.filter(|folder| folder.starts_with(&tmp)).filter(is_servers).count()
        };
        let judge = here
            .command("stress A.java --duration 10m --jobs 1")
            .env("TMPDIR", &tmp)
            .spawn()
            .unwrap();
        wait_until("all three are warm", || servers() >= 3);
        signal(&judge, ending);
        Output::wait(judge);
        wait_until("they are gone", || {
            servers() == 0 && fs::read_dir(&tmp).unwrap().next().is_none()
        });
    }
}
