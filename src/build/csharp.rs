//! C#. Its compiler is called directly, since `dotnet build` takes several seconds longer.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::tokens;
use crate::store::files;

/// Stands for the compiler in a build command.
pub const COMPILER: &str = "{csc}";
/// What a project gets without asking.
const IMPLICIT_USINGS: [&str; 6] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Threading",
    "System.Threading.Tasks",
];

/// The compiler of the newest SDK beside the program `dotnet`.
pub fn compiler(dotnet: &Path) -> Option<PathBuf> {
    newest(&dotnet.with_file_name("sdk"), "Roslyn/bincore/csc.dll")
}

/// Writes what a project file would supply: `project.rsp` for `compiler`, and the runtime's settings.
pub fn write_project(compiler: &Path, folder: &Path) -> Result<()> {
    let root = compiler.ancestors().nth(5).unwrap_or(compiler);
    let runtime = newest(&root.join("shared/Microsoft.NETCore.App"), "System.Runtime.dll")
        .unwrap_or_default();
    let runtime = files::parent(&runtime);
    let is_library =
        |path: &PathBuf| files::extension(path) == "dll" && !files::stem(path).ends_with("Native");
    let libraries = files::entries(runtime).into_iter().filter(is_library);
    let references = libraries.map(|path| format!("-reference:\"{}\"\n", path.display())).join("");
    files::write(&folder.join("project.rsp"), format!("{references}.usings.cs\n").as_bytes())?;
    let usings = IMPLICIT_USINGS.map(|name| format!("global using {name};\n")).concat();
    files::write(&folder.join(".usings.cs"), usings.as_bytes())?;
    let framework =
        serde_json::json!({ "name": "Microsoft.NETCore.App", "version": files::name(runtime) });
    let settings = serde_json::json!({ "runtimeOptions": { "framework": framework } });
    files::write(&folder.join("main.runtimeconfig.json"), settings.to_string().as_bytes())
}

/// The file `inner` of the latest version that has it, among folders named as in `8.0.100`.
fn newest(versions: &Path, inner: &str) -> Option<PathBuf> {
    let numbers = |path: &PathBuf| {
        Vec::from_iter(
            files::name(path).split(['.', '-']).map_while(|part| part.parse::<u32>().ok()),
        )
    };
    let all = files::entries(versions).into_iter().filter(|path| path.join(inner).is_file());
    Some(all.max_by_key(numbers)?.join(inner))
}

/// Whether it has a `Main`, or statements outside any class.
pub fn starts(text: &str) -> bool {
    let mut depth = 0;
    tokens::split(text).windows(2).any(|pair| {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        pair == ["Main", "("]
            || depth == 0
                && (pair == ["Console", "."]
                    || ["var", "for", "foreach", "while"].contains(&pair[0]))
    })
}
