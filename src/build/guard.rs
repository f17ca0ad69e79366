//! Prepares a testlib checker so that its exit code alone says what happened.
//!
//! Several runtimes end an uncaught error with a code that testlib uses for "wrong answer", and
//! testlib's own `_pc(0)` exits as if all were well.

use super::source::Source;

/// `_pc(n)` exits with this plus n.
pub const PARTIAL_CREDIT_BASE: i32 = 50;

/// Each of these ends the program with 3, testlib's code for a checker's own failure.
/// Python's failed `assert` is a rejection instead, with its message or else its line.
const PYTHON: &str = "\
import os
import sys
import threading


def fail(kind, error, trace):
    is_rejection = issubclass(kind, AssertionError)
    if is_rejection:
        import traceback

        line = traceback.extract_tb(trace)[-1]
        print(str(error) or f'line {line.lineno}: {line.line}', file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)
    sys.stderr.flush()
    os._exit(1 if is_rejection else 3)


sys.excepthook = fail
threading.excepthook = lambda thread: fail(*thread[:3])
";
const JAVASCRIPT: &str =
    "process.on(\"uncaughtException\", (error) => { console.error(error); process.exit(3); });\n";
const JAVA: &str = "
class CheckerGuard {
    public static void main(String[] arguments) throws Throwable {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(3);
        });
        java.lang.reflect.Method main = Class.forName(\"MAIN\").getDeclaredMethod(\"main\", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) arguments);
        } catch (java.lang.reflect.InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }
}
";
const KOTLIN: &str = "
private val checkerGuard = Thread.setDefaultUncaughtExceptionHandler { _, error ->
    error.printStackTrace()
    Runtime.getRuntime().halt(3)
}
";

impl Source {
    /// No line of the checker moves, so its traces still point to the right ones.
    pub fn guard_as_checker(&mut self) {
        match self.extension() {
            "c" | "cpp" => self.flags.push(format!("-DPC_BASE_EXIT_CODE={PARTIAL_CREDIT_BASE}")),
            "py" => {
                self.files.insert("guard/sitecustomize.py".into(), PYTHON.into());
                self.environment.push(("PYTHONPATH", "{dir}/guard"));
            }
            "cjs" | "mjs" => {
                self.files.insert("guard.cjs".into(), JAVASCRIPT.into());
                self.environment.push(("NODE_OPTIONS", "--require=\"{dir}/guard.cjs\""));
            }
            "go" => self.environment.push(("GOTRACEBACK", "crash")),
            "kt" => self.append(KOTLIN),
            "java" => {
                if let Some(main) = self.main_class.clone() {
                    self.append(&JAVA.replace("MAIN", &main));
                    let package = main.rfind('.').map_or("", |dot| &main[..=dot]);
                    self.main_class = Some(format!("{package}CheckerGuard"));
                }
            }
            _ => {}
        }
    }

    fn append(&mut self, text: &str) {
        self.files.entry(self.file_name.clone()).or_default().extend(text.bytes());
    }
}
