//! The working of the prefix-sum method, for someone debugging their own.

use std::cmp::Ordering::{Greater, Less};

use super::distances::Distances;
use super::prefix;
use crate::rectangle::instance::Instance;

pub fn explain(instance: &Instance) -> String {
    let table = prefix::table(&instance.walls);
    let digits = instance.wall_count().to_string().len();
    let mut lines = vec!["Prefix table (walls in the first r rows and c columns):".to_owned()];
    for row in &table {
        lines.push(row.iter().map(|sum| format!("{sum:digits$}")).collect::<Vec<_>>().join(" "));
    }

    let blocked = prefix::blocked_placements(instance, &table);
    lines.push("\nPlacement board (1 where the rectangle would cover a wall):".to_owned());
    for row in 0..blocked.rows {
        let digit = |column| if blocked.get((row, column)) { '1' } else { '0' };
        lines.push((0..blocked.columns).map(digit).collect());
    }

    let route = Distances::of(instance).route(instance.goal);
    let moves = route.windows(2).map(|pair| match (pair[1].0.cmp(&pair[0].0), pair[1] > pair[0]) {
        (Less, _) => 'U',
        (Greater, _) => 'D',
        (_, false) => 'L',
        (_, true) => 'R',
    });
    lines.push("\nMoves (Up, Down, Left, Right):".to_owned());
    lines.push(match route.len() {
        0 if instance.is_goal_blocked() => "none: the goal covers a wall".to_owned(),
        0 => "none: no route reaches the goal".to_owned(),
        1 => "none: the start is the goal".to_owned(),
        _ => moves.collect(),
    });
    lines.join("\n") + "\n\nAnswer:\n"
}
