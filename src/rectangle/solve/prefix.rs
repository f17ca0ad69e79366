//! The two published methods, which count walls with prefix sums.

use super::distances::Distances;
use crate::rectangle::grid::{Cell, Grid, Size};
use crate::rectangle::instance::Instance;

/// O(NM): one table answers for any rectangle.
pub fn solve_by_table(instance: &Instance) -> Option<usize> {
    let blocked = blocked_placements(instance, &table(&instance.walls));
    Distances::search(instance, |placement| !blocked.get(placement)).to(instance.goal)
}

/// O(NMH): each row of the rectangle is looked up during the search.
pub fn solve_by_rows(instance: &Instance) -> Option<usize> {
    let sums: Vec<_> = (0..instance.walls.rows).map(|row| row_sums(&instance.walls, row)).collect();
    let (height, width) = instance.rectangle;
    let is_free = |(top, left): Cell| {
        sums[top..top + height].iter().all(|row| row[left + width] == row[left])
    };
    Distances::search(instance, is_free).to(instance.goal)
}

/// Entry (r, c) counts the walls in the first r rows and the first c columns.
pub fn table(walls: &Grid) -> Vec<Vec<u32>> {
    let mut table = vec![vec![0; walls.columns + 1]];
    for row in 0..walls.rows {
        let sums = row_sums(walls, row).into_iter().zip(&table[row]);
        table.push(sums.map(|(here, above)| here + above).collect());
    }
    table
}

pub fn blocked_placements(instance: &Instance, table: &[Vec<u32>]) -> Grid {
    let (height, width): Size = instance.rectangle;
    Grid::from_fn(instance.placements(), |(top, left)| {
        let (above, through) = (&table[top], &table[top + height]);
        through[left + width] - through[left] > above[left + width] - above[left]
    })
}

fn row_sums(walls: &Grid, row: usize) -> Vec<u32> {
    let mut sums = vec![0; walls.columns + 1];
    for column in 0..walls.columns {
        sums[column + 1] = sums[column] + u32::from(walls.get((row, column)));
    }
    sums
}
