//! Bad surroundings and damaged files end cleanly.

use rand::{Rng, SeedableRng};

use crate::support::{Output, SAMPLE, Workspace};

#[test]
fn every_help_has_an_example_and_completions_are_printed() {
    let here = Workspace::new();
    let help = here.run("--help").exits(0).prints("Examples:").stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|command| !["help", ""].contains(command)) {
        here.run(&format!("{command} --help")).exits(0).prints(&format!("\n  hardcase {command}"));
    }
    for shell in ["bash", "zsh", "fish"] {
        here.run(&format!("completions {shell}")).exits(0).prints("fail-fast");
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_reports() {
    let here = Workspace::new().built_in();
    here.write("a.in", SAMPLE);
    for (line, code) in [
        ("check --only sample --json r.json -- true", 1),
        ("solve --explain a.in", 0),
        ("completions bash", 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        Output::of(here.command(line).stdout(closed.try_clone().unwrap()).stderr(closed))
            .exits(code);
    }
    assert!(here.read("r.json").contains("WA"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_the_judges_error() {
    let here = Workspace::new().built_in();
    here.write("a.in", SAMPLE);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Output::of(here.command("solve a.in").stdout(full)).exits(3).says("No space left");
    here.run("check --only sample --json /dev/full --junit r.xml -- true")
        .exits(3)
        .says("No space left");
    assert!(here.path("r.xml").exists());
}

#[test]
fn a_home_that_cannot_be_written_falls_back_to_a_temporary_cache() {
    let here = Workspace::new().built_in();
    // A file in place of the home folder stops root too.
    here.write("home", "").script("a.sh", "echo 7").write("tmp/.keep", "");
    let mut check = here.command("check a.sh --only statement-01");
    check
        .env_remove("HARDCASE_CACHE_DIR")
        .env_remove("XDG_CACHE_HOME")
        .env("HOME", here.path("home"));
    Output::of(check.env("TMPDIR", here.path("tmp"))).exits(0).says("caching in");
    Output::of(check.env("TMPDIR", here.path("home"))).exits(3).says("set HARDCASE_CACHE_DIR");
}

#[test]
fn the_cache_drops_what_was_used_longest_ago_to_stay_within_its_bound() {
    let here = Workspace::with_own_cache().built_in();
    // Each of these inputs takes 2 MB.
    for number in [1, 2, 1, 3] {
        let line = format!("check --only max/open-0{number} -- echo 7");
        Output::of(here.command(&line).env("HARDCASE_CACHE_LIMIT", "5MiB")).exits(1);
    }
    let inputs = here.cached("input-");
    let is_kept =
        |number| inputs.iter().any(|entry| entry.join(format!("open-0{number}.in")).exists());
    assert_eq!([1, 2, 3].map(is_kept), [true, false, true]);
}

#[test]
#[ignore = "slow"]
fn damaged_manifests_reports_and_configs_are_refused_without_a_panic() {
    let here = Workspace::new();
    here.write("u/1.in", "").write("u/1.out", "7").copy("formats/cd4ecef", "p");
    here.edit("p/hardcase.toml", "validator =", "# validator =");
    here.copy("corpus/sample", "t/sample").copy("formats/manifest-v1.json", "t/manifest.json");
    here.copy("formats/report-v1.json", "report.json")
        .copy("formats/config-v1.toml", "config.toml")
        .script("half.sh", "echo 7");
    let pieces: [&[u8]; 14] = [
        b"",
        b"\"",
        b"{",
        b"]",
        b"-1",
        b"1e999",
        b"99999999999999999999",
        b"null",
        b"../",
        b"\n",
        b"\xff",
        b"\0",
        b"\\",
        "한".as_bytes(),
    ];
    let mut random = rand_chacha::ChaCha8Rng::from_seed([4; 32]);
    let mut below = |bound: usize| random.next_u64() as usize % bound;
    for (file, line, intact_code) in [
        ("t/manifest.json", "check --tests t --only statement-01 -- echo 7", 0),
        ("report.json", "check --tests u --baseline report.json half.sh", 0),
        ("config.toml", "check --tests t/sample --config config.toml half.sh", 1),
        ("p/hardcase.toml", "check --tests t/sample --problem p half.sh", 1),
    ] {
        here.run(line).exits(intact_code);
        let intact = here.read(file).into_bytes();
        let mut refused = 0;
        for _ in 0..150 {
            let mut damaged = intact.clone();
            let at = below(damaged.len());
            let end = if below(10) == 0 { damaged.len() } else { damaged.len().min(at + below(4)) };
            damaged.splice(at..end, pieces[below(pieces.len())].iter().copied());
            let run = here.write(file, &damaged).run(line).omits("panicked");
            assert!(matches!(run.code, Some(0..=2)), "{}\n{}", damaged.escape_ascii(), run.stderr);
            refused += usize::from(run.code == Some(2));
        }
        assert!(refused > 30, "only {refused} damaged copies of {file} were refused");
        here.write(file, intact);
    }
}
