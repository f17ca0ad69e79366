//! `verify` attacks the setter's own programs.

use crate::support::Workspace;

#[test]
fn without_a_validator_or_wrong_solutions_nothing_is_claimed_of_them() {
    let here = Workspace::new();
    here.sum_problem("")
        .run("verify")
        .exits(0)
        .prints("skip inputs not checked")
        .omits("is valid")
        .omits("warn");
}

#[test]
fn a_lax_validator_is_shown_what_it_accepts() {
    let here = Workspace::new();
    here.sum_problem("validator = 'v.sh'").script("v.sh", "read a b; [ \"$a\" -le 999 ]");
    let run = here
        .run("verify")
        .exits(0)
        .says("a leading zero, as in \"0")
        .says("rubbish")
        .omits("a huge number");
    run.prints("warn the validator refuses");
}

#[test]
fn a_checker_must_refuse_damage_and_accept_other_spacing() {
    let here = Workspace::new();
    here.sum_problem("checker = 'c.sh'").script("c.sh", "exec cmp -s $2 $3");
    here.run("verify")
        .exits(0)
        .says("rejects a right answer with a trailing space")
        .omits("the checker accepts");
    here.script("c.sh", "read a < $2; read b < $3; [ \"$a\" = \"$b\" ]");
    here.run("verify")
        .exits(0)
        .says("the checker accepts rubbish after the answer")
        .omits("rejects a right");
}

#[test]
fn a_generator_must_print_something_and_use_its_seed() {
    let here = Workspace::new();
    here.sum_problem("").script("gen.sh", "echo 4 5");
    here.run("verify")
        .exits(0)
        .says("prints the same input for 4 seeds")
        .prints("5 cases, 1 distinct");
    here.run("stress --iterations 30 -- echo 9").exits(0).prints("1 distinct").says("repeats");
    here.script("gen.sh", "echo 4 5 > input.txt").run("generate").exits(3).says("printed nothing");
    here.sum_problem("validator = 'v.sh'")
        .script("gen.sh", "")
        .script("v.sh", "")
        .run("generate")
        .exits(0);
}

#[test]
fn a_stray_verdict_fails_the_audit_and_every_verdict_is_counted() {
    let here = Workspace::new();
    here.sum_problem("")
        .write("c.toml", "[language.sh]\nextensions = ['sh']\nrun = ['sh', '{dir}/{source}']");
    here.script("solutions/wrong_answer/mix.sh", "read a b; echo -1; [ $b -lt 3 ]");
    here.script("solutions/brute_force/gives_up.sh", "exit 1");
    let run =
        here.run("verify --config c.toml").exits(1).prints("3 WA, 2 RE").omits("gives_up.sh gets");
    run.prints("mix.sh gets RE, not WA, on tests/pair-04");
}

#[test]
fn an_accepted_solution_that_needs_its_allowance_is_pointed_out() {
    needs!("python3");
    let here = Workspace::new();
    here.sum_problem("time-limit = '100ms'\nallowance = 'boj'").write(
        "solutions/accepted/slow.py",
        "import time\nwhile time.process_time() < 0.2: pass\nprint(sum(map(int, input().split())))",
    );
    for line in ["verify --only pair-01", "export --only pair-01 --format icpc --out p"] {
        here.run(line).exits(0).says("slow.py takes").says("past the limit of 100 ms");
    }
}

#[test]
fn an_audit_that_fails_says_what_failed() {
    needs!("gcc");
    let here = Workspace::new();
    let sum = "int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    here.sum_problem("spec = 'a b; 0 <= a, b <= 1000'").write("solutions/accepted/a.c", sum);
    here.write("solutions/wrong_answer/survives.c", sum)
        .write("solutions/time_limit_exceeded/fast.c", sum);
    let run = here
        .run("verify --only pair")
        .exits(1)
        .prints("FAIL not as declared: 2 of 3 known solutions");
    run.omits("1 right").omits("thin").omits("warn every").prints("survives.c survives");
}
