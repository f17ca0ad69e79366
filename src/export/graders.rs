//! The output validator of an ICPC package. testlib's programs get scripts that speak for them.

use std::collections::BTreeMap;

use anyhow::Result;

use super::contents::{Contents, Materials, PackageFile, Version};
use super::programs::{add_program, script};
use crate::build::PARTIAL_CREDIT_BASE;
use crate::problem::{Aggregate, Convention, CreditRule, Problem, Program, Role};
use crate::store::Data;
use crate::store::files;
use crate::text::escape;

/// The argument that tells an adapter that its group takes no partial score.
pub const ALL_OR_NOTHING: &str = "all_or_nothing";

/// Contest tools want an interactor that accepts to outlast the solution.
const LINGER: &str = "{ exec >&-; timeout 1 cat > /dev/null 2>&1; }";

/// Does for a checker's files what `Program::reads_trimmed` says.
const TRIM: &str =
    r#"awk '{ sub(/[ \t\r]+$/, "") } length { for (; n; n--) print ""; printf "%s", $0 } { n++ }'"#;

/// Puts the file that [`move_answers`] made for an input in the place of its answer.
const FIND_ANSWER: &str = r#"first=$1
[ -f "$3/first-input" ] && first=$3/first-input
answer=$here/answer-$(sha256sum < "$first" | cut -c 1-64)
[ -f "$answer" ] && set -- "$1" "$answer" "$3" "$4""#;

pub fn add(
    contents: &mut Contents,
    folder: &str,
    materials: &Materials,
    version: Version,
) -> Result<()> {
    let (problem, programs) = (materials.problem, materials.problem.grader.programs());
    let build = |version: Option<Version>| {
        let mut parts = Contents::default();
        for (at, program) in programs.iter().enumerate() {
            let source = materials.tool(program)?;
            let is_last =
                programs.len() == 1 && problem.passes == 1 || program.role == Role::Checker;
            let name = format!("{}{}", program.role.name(), at + 1);
            // The package's settings give it its arguments.
            add_program(&mut parts, &name, &source, program.convention, version, &|command| {
                adapter(problem, program, command, is_last)
            });
        }
        anyhow::Ok(parts.files)
    };
    let is_chained = programs.first().is_some_and(|first| {
        first.role == Role::Interactor
            && first.convention == Convention::Testlib
            && (programs.len() > 1 || problem.passes > 1)
    });
    let alone = build(Some(version))?;
    if programs.len() <= 1
        && !is_chained
        && alone.iter().all(|file| file.path.matches('/').count() == 1)
    {
        let moved = alone.into_iter().map(|file| PackageFile {
            path: format!("{folder}/{}", files::name(file.path.as_ref())),
            ..file
        });
        contents.files.extend(moved);
        return Ok(());
    }
    // DOMjudge takes one flat folder, so the build script puts each file back in its place.
    let mut steps = vec!["cd \"$here\" || exit 1".to_owned()];
    for (number, file) in build(None)?.into_iter().enumerate() {
        let flat = format!("part{number}-{}", files::name(file.path.as_ref()));
        let [parent, from, to] =
            [files::parent(file.path.as_ref()), flat.as_ref(), file.path.as_ref()]
                .map(escape::shell_word);
        steps.push(format!("mkdir -p {parent} && cp {from} {to} && chmod +x {to} || exit 1"));
        contents.add(format!("{folder}/{flat}"), file.data);
    }
    let names = Vec::from_iter(
        programs.iter().enumerate().map(|(at, one)| format!("{}{}", one.role.name(), at + 1)),
    );
    steps.extend(names.iter().map(|name| {
        format!("(cd {name} && {{ [ ! -f build ] || ./build; }} && chmod +x run) || exit 1")
    }));
    let run = match &names[..] {
        _ if is_chained && version == Version::Current && move_answers(contents, folder)? => {
            format!("{FIND_ANSWER}\n{}", chain(problem, names.get(1)))
        }
        _ if is_chained => chain(problem, names.get(1)),
        [only] => format!("exec \"$here/{only}/run\" \"$@\""),
        _ => format!(
            "cat > \"$3/whole-output\"\nfor one in {}; do\n    \"$here/$one/run\" \"$@\" < \"$3/whole-output\"\n    status=$?\n    [ $status = 42 ] || break\ndone\nrm \"$3/whole-output\"\nexit $status",
            names.join(" ")
        ),
    };
    contents.add_script(format!("{folder}/build"), script(steps.join("\n")));
    contents.add_script(format!("{folder}/run"), script(run));
    Ok(())
}

/// Moves the answers to the validator's `folder`, since BAPCtools wants those of an interactive problem
/// empty. Returns whether it did, which it cannot where one input has two.
fn move_answers(contents: &mut Contents, folder: &str) -> Result<bool> {
    let is_answer =
        |file: &PackageFile| file.path.starts_with("data/") && file.path.ends_with(".ans");
    let mut answers = BTreeMap::new();
    let pairs = contents.files.iter().zip(contents.files.iter().skip(1));
    for (input, answer) in pairs.filter(|pair| is_answer(pair.1)) {
        let known = answers.entry(input.data.sha256()?).or_insert(answer.data.clone());
        if known.sha256()? != answer.data.sha256()? {
            return Ok(false);
        }
    }
    contents
        .files
        .iter_mut()
        .filter(|file| is_answer(file))
        .for_each(|file| file.data = Data::EMPTY);
    for (input, answer) in answers.into_iter().filter(|one| one.1.size().is_ok_and(|size| size > 0))
    {
        contents.add(format!("{folder}/answer-{input}"), answer);
    }
    Ok(true)
}

/// Runs a testlib interactor through its passes, and then the `checker` on its log.
fn chain(problem: &Problem, checker: Option<&String>) -> String {
    let mut run = format!(
        "\"$here/interactor1/run\" \"$@\"\nstatus=$?\n[ $status = 42 ] || exit $status\ntouch \"$3/log\"\n{LINGER}\n\
         [ -f \"$3/first-input\" ] || cp \"$1\" \"$3/first-input\"\n"
    );
    if problem.passes > 1 {
        run += &format!(
            "echo >> \"$3/passes\"\nif [ -s \"$3/log\" ] && [ \"$(wc -l < \"$3/passes\")\" -lt {} ]; then\n    \
             mv \"$3/log\" \"$3/nextpass.in\"\n    exit 42\nfi\n",
            problem.passes
        );
    }
    run + &checker.map_or("exit 42".into(), |name| {
        format!("exec \"$here/{name}/run\" \"$3/first-input\" \"$2\" \"$3\" \"$4\" < \"$3/log\"")
    })
}

/// Calls a testlib checker or interactor as an ICPC output validator is called.
fn adapter(problem: &Problem, program: &Program, command: &str, is_last: bool) -> String {
    let call = match program.role {
        Role::Interactor => {
            format!("{command} \"$1\" \"$3/log\" \"$2\" 2> \"$3/judgemessage.txt\"\nstatus=$?")
        }
        // The output goes to a file first, since a testlib checker may open it by name twice.
        _ => {
            let (stage, answer) = match program.reads_trimmed {
                true => (format!("{TRIM} < \"$2\" > \"$3/answer\"\n{TRIM}"), "$3/answer"),
                false => ("cat".to_owned(), "$2"),
            };
            format!(
                "output=\"$3/contestant-output\"\n{stage} > \"$output\"\n\
                 {command} \"$1\" \"$output\" \"{answer}\" 2> \"$3/judgemessage.txt\"\n\
                 status=$?\nrm \"$output\""
            )
        }
    };
    let call = if program.role == Role::Interactor && is_last {
        format!("{call}\n[ $status != 0 ] || {LINGER}")
    } else {
        call
    };
    let (partial, otherwise) =
        (partial_credit(problem), if program.rejects_by_any_exit { 43 } else { 1 });
    format!(
        "{call}\ncase $status in\n0) grep -qs 'partially correct (' \"$3/judgemessage.txt\" && exit 43; exit 42 ;;\n1 | 2 | 4 | 8 | {PARTIAL_CREDIT_BASE}) exit 43 ;;\n{partial}*) exit {otherwise} ;;\nesac"
    )
}

/// The branch of the adapter for testlib's points.
fn partial_credit(problem: &Problem) -> String {
    let (file, whole) = match problem.credit_rule() {
        CreditRule::Unused => return String::new(),
        CreditRule::Fraction => ("score_multiplier.txt", 1),
        CreditRule::Percent => ("score_multiplier.txt", 100),
        _ => ("score.txt", 1),
    };
    let read = format!(
        "awk '$1 == \"points\" {{ last = $2 }} END {{ print last / {whole} }}' \"$3/judgemessage.txt\""
    );
    let give = |score: &str, file: &str| {
        let whole_only = format!("{{ [ \"$({score})\" = 1 ] && exit 42 || exit 43; }}");
        match file == "score.txt" || takes_partial_credit(problem) {
            true => format!(
                "[ \"$4\" = {ALL_OR_NOTHING} ] && {whole_only}\n    {score} > \"$3/{file}\"; exit 42"
            ),
            false => whole_only,
        }
    };
    // A crash ends with such a code too, but does not say this.
    let is_percent = "grep -q 'partially correct (' \"$3/judgemessage.txt\" || exit 1";
    let percent = format!("awk \"BEGIN {{ print ($status - {PARTIAL_CREDIT_BASE}) / 100 }}\"");
    format!(
        "7) {} ;;\n[5-9]? | 1??) {is_percent}\n    {} ;;\n",
        give(&read, file),
        give(&percent, "score_multiplier.txt")
    )
}

/// Whether a score between none and all of a case's worth could be given, and would count.
pub fn takes_partial_credit(problem: &Problem) -> bool {
    let mut subtasks = problem.scoring.iter().flat_map(|scoring| &scoring.subtasks);
    problem.credit_rule() != CreditRule::Unused
        && !problem.grader.programs().is_empty()
        && subtasks.any(|one| one.is_shown && one.aggregate != Aggregate::AllOrNothing)
}
