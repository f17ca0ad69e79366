//! Plots the first points of an input, with the edges between them if they are a polygon.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use crate::format::{Ink, Picture};
use crate::spec::edit::Draft;
use crate::spec::generate::styles::share;
use crate::spec::model::VarId;
use crate::text::words::count;

/// The marks of the points in their order, if they are so few.
const MARKS: &str = "123456789abcdefghijklmnopqrstuvwxyz";
/// A few points are not spread over more cells than this.
const USUAL_SIDE: usize = 21;

pub fn draw(draft: &mut Draft, (x, y): (VarId, VarId), most: (usize, usize)) -> Option<Picture> {
    let (spec, rows) = (draft.spec(), draft.first_span(x));
    let values =
        [x, y].map(|var| rows.iter().map(|&row| draft.document.numbers[var][row]).collect_vec());
    let (across, up) =
        (values[0].iter().minmax().into_option()?, values[1].iter().minmax().into_option()?);
    let span = (across.1 - across.0).max(up.1 - up.0);
    let side =
        (most.0.min(most.1).min(USUAL_SIDE.max(rows.len().isqrt() * 3)) as i128 - 1).min(span);
    let cell = |at: usize| {
        (share(up.1 - values[1][at], side, span), share(values[0][at] - across.0, side, span))
    };
    let size = [up, across].map(|(low, high)| share(high - low, side, span) as usize + 1);
    let ink = |glyph, style, rgb| Ink { glyph, label: "", style, rgb, is_landmark: false };
    let (ground, point) =
        (ink('.', Style::new().dimmed(), [250, 250, 247]), AnsiColor::Green.on_default().bold());
    let mut cells = vec![ground; size[0] * size[1]];
    let place = |(row, column): (i128, i128)| row as usize * size[1] + column as usize;
    if spec.facts.iter().any(|fact| fact.form.is_polygon && fact.vars[0] == x) {
        for (from, to) in (0..rows.len()).map(cell).circular_tuple_windows() {
            let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
            let along = |from: i128, to: i128, step: i128| {
                (2 * (from * (steps - step) + to * step) + steps) / (2 * steps)
            };
            for step in 1..steps {
                cells[place((along(from.0, to.0, step), along(from.1, to.1, step)))] =
                    ink('+', Style::new(), [150, 160, 170]);
            }
        }
    }
    for at in 0..rows.len() {
        let own = &mut cells[place(cell(at))];
        let mark =
            MARKS.chars().nth(at).filter(|_| rows.len() <= MARKS.len() && own.style != point);
        *own = ink(mark.unwrap_or('*'), point, [30, 130, 80]);
    }
    let range = |var: VarId, (low, high): (&i128, &i128)| {
        format!(
            "{} from {} to {}",
            spec.vars[var].name,
            spec.show(var, *low),
            spec.show(var, *high)
        )
    };
    let marks = if rows.len() <= MARKS.len() { " by their order" } else { "" };
    let scaled = if side < span { ", scaled down" } else { "" };
    let caption = format!(
        "{}{marks}{scaled}: {} across, {} up",
        count(rows.len(), "point"),
        range(x, across),
        range(y, up)
    );
    Some(Picture::new(size[1], &cells, caption))
}
