//! Draws the first grid of an input.

use anstyle::{AnsiColor, Style};

use crate::format::{Ink, Picture};
use crate::spec::document::{Document, Place};
use crate::spec::model::{Kind, ROOT, Spec, VarId};

/// A value that fills no more cells than this stays visible when the grid is scaled down.
const RARE: usize = 4;
const COLOURS: [(AnsiColor, [u8; 3]); 6] = [
    (AnsiColor::Green, [70, 180, 120]),
    (AnsiColor::Blue, [80, 145, 235]),
    (AnsiColor::Red, [200, 40, 60]),
    (AnsiColor::Yellow, [240, 190, 60]),
    (AnsiColor::Cyan, [60, 195, 205]),
    (AnsiColor::Magenta, [170, 90, 200]),
];

/// The variable whose values form a grid: an array in rows, or words in rows.
pub fn grid_var(spec: &Spec) -> Option<VarId> {
    let depth = |var: VarId| spec.path(ROOT, spec.vars[var].axis).len();
    let has_fixed_width = |var: VarId| {
        let axis = &spec.axes[spec.vars[var].axis];
        axis.count.vars().iter().all(|&size| spec.vars[size].axis != axis.parent)
    };
    let vars = || (0..spec.vars.len()).filter(|&var| spec.is_value(var));
    let is_alone = |var: VarId| {
        vars().all(|other| {
            other == var || spec.rows_of(spec.vars[other].axis) != spec.rows_of(spec.vars[var].axis)
        })
    };
    let arrays = vars().find(|&var| {
        !spec.is_word(var)
            && spec.vars[var].dimensions > 0
            && depth(var) > 1
            && has_fixed_width(var)
    });
    arrays.or_else(|| {
        vars().find(|&var| {
            spec.is_word(var) && spec.vars[var].dimensions == 0 && depth(var) > 0 && is_alone(var)
        })
    })
}

/// `None` if the grid is empty, or its rows differ in length.
pub fn draw(
    spec: &Spec,
    document: &mut Document,
    var: VarId,
    most: (usize, usize),
) -> Option<Picture> {
    let own = &spec.vars[var];
    let rows_axis = if spec.is_word(var) {
        spec.rows_of(own.axis)
    } else {
        spec.rows_of(spec.axes[own.axis].parent)
    };
    document.enter(spec, ROOT, Place::default());
    let row = |at: usize| match spec.is_word(var) {
        true => Some(document.words[var].get(at)?.iter().map(|&byte| byte.into()).collect()),
        false => document.numbers[var]
            .get(document.spans[own.axis].get(at)?.clone())
            .map(<[i128]>::to_vec),
    };
    let grid: Vec<Vec<i128>> =
        document.spans[rows_axis].first()?.clone().map(row).collect::<Option<_>>()?;
    let size = (grid.len(), grid.first()?.len());
    (size.1 > 0 && grid.iter().all(|row| row.len() == size.1)).then_some(())?;

    let (least, greatest) = (*grid.iter().flatten().min()?, *grid.iter().flatten().max()?);
    let is_text = matches!(own.kind, Kind::Char(_) | Kind::Word { .. });
    let is_shaded = !is_text && (least < 0 || greatest > 9 || own.kind != Kind::Integer);
    let glyph = |value: i128| match (is_text, is_shaded) {
        (true, _) => value as u8,
        (_, true) => b'0' + ((value - least) * 10 / (greatest - least + 1)) as u8,
        _ => b'0' + value as u8,
    };
    let mut counts = [0; 128];
    grid.iter().flatten().for_each(|&value| counts[usize::from(glyph(value))] += 1);

    let scale = size.0.div_ceil(most.0).max(size.1.div_ceil(most.1));
    let scale = (scale.min(size.0), scale.min(size.1));
    let block = |top: usize, left: usize| {
        let mut here = [0; 128];
        let cells = grid[top..size.0.min(top + scale.0)]
            .iter()
            .flat_map(|row| &row[left..size.1.min(left + scale.1)]);
        cells.for_each(|&value| here[usize::from(glyph(value))] += 1);
        (0..128)
            .filter(|&at| here[at] > 0)
            .max_by_key(|&at| (counts[at] <= RARE && !is_shaded, here[at]))
            .unwrap_or(0)
    };
    let ink = |at: usize| {
        let glyph = char::from(at as u8);
        let (colour, rgb) = COLOURS[(0..at)
            .filter(|&other| counts[other] > 0 && !b".#01 ".contains(&(other as u8)))
            .count()
            % COLOURS.len()];
        let (style, rgb) = match glyph {
            _ if is_shaded => (Style::new(), [250 - 22 * (at as u8 - b'0'); 3]),
            '.' | '0' | ' ' => (Style::new().dimmed(), [250, 250, 247]),
            '#' | '1' => (Style::new().bold(), [45, 50, 60]),
            _ => (colour.on_default().bold(), rgb),
        };
        Ink { glyph, label: "", style, rgb, is_landmark: counts[at] <= RARE && !is_shaded }
    };
    let blocks = (0..size.0)
        .step_by(scale.0)
        .flat_map(|top| (0..size.1).step_by(scale.1).map(move |left| (top, left)));
    let cells: Vec<Ink> = blocks.map(|(top, left)| ink(block(top, left))).collect();

    let mut caption = format!("{}: {}x{} grid", own.name, size.0, size.1);
    if document.spans[rows_axis].len() > 1 {
        caption += &format!(", the first of {}", document.spans[rows_axis].len());
    }
    if is_shaded {
        caption += &format!(
            ", from 0 for {} to 9 for {}",
            spec.show(var, least),
            spec.show(var, greatest)
        );
    }
    Some(Picture { scale, ..Picture::new(size.1.div_ceil(scale.1), &cells, caption) })
}
