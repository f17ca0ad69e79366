use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::context::Context;
use super::exit::Exit;
use super::input::InputFile;
use super::options::ProblemArgs;
use crate::error::usage;
use crate::report::{image, picture};
use crate::store::{files, output};
use crate::text::escape;

/// Lines kept free for the caption, the legend and the prompt.
const SPARE_ROWS: usize = 5;
const PNG_PIXELS: usize = 2000;
const PNG_LARGEST_CELL: usize = 48;

/// Draw an input's grid, tree, graph or points; on the built-in problem, with a shortest route
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase show case.in\n  hardcase show case.in --out case.png"
)]
pub struct Args {
    /// The input; - is standard input
    file: PathBuf,
    /// Write a PNG, with every cell, instead
    #[arg(long, value_name = "PICTURE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    target: ProblemArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if let Some(path) = self.out.as_ref().filter(|path| files::extension(path) != "png") {
            return Err(usage!("{} must end in .png, the one format written", escape::path(path)));
        }
        if let Some(path) = &self.out {
            output::check_replaceable(path, "a picture", image::is_ours)?;
        }
        let (rows, columns) = match (&self.out, console::size().unwrap_or((100, 55))) {
            (Some(_), _) => (usize::MAX, usize::MAX),
            (None, (columns, rows)) => (
                rows.saturating_sub(SPARE_ROWS).max(4),
                (columns / picture::COLUMNS_PER_CELL).max(4),
            ),
        };
        let context = Context::for_input(&self.target, &self.file)?;
        let format = context.format("`show`")?;
        let mut input = InputFile::open(&self.file)?;
        let drawn =
            format.picture(&mut input.stream, rows, columns).map_err(|why| input.blame(why))?;
        let lines = match &self.out {
            Some(_) if !drawn.outline.is_empty() => {
                return Err(usage!("a graph is drawn only as text; leave out --out"));
            }
            Some(path) => {
                let png = image::png(&drawn, PNG_PIXELS, PNG_LARGEST_CELL)?;
                output::write_whole(path, |out| out.write_all(&png))?;
                vec![format!("Wrote {}: {}", escape::path(path), drawn.caption)]
            }
            None => {
                [picture::cells(&drawn), vec![picture::caption(&drawn), picture::legend(&drawn)]]
                    .concat()
            }
        };
        console::print_line(&lines.join("\n"))?;
        Ok(Exit::Passed)
    }
}
