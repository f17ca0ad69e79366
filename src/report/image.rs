//! A picture as a PNG.

use std::io;
use std::ops::Range;

use crate::format::Picture;

pub const PATH_RGB: [u8; 3] = [225, 45, 130];
const GRID_RGB: [u8; 3] = [205, 207, 212];
/// Palette entries; the inks follow.
const GRID: u8 = 0;
const PATH: u8 = 1;
const MIN_SIDE_PIXELS: usize = 48;
/// A landmark of fewer pixels gets a frame round it, or no one would find it.
const MIN_LANDMARK_AREA: usize = 100;

/// About `longest` pixels along the longer side, with cells of at most `largest_cell`.
pub fn png(picture: &Picture, longest: usize, largest_cell: usize) -> io::Result<Vec<u8>> {
    let (rows, columns) = (picture.rows(), picture.columns);
    let square = (longest / rows.max(columns)).clamp(1, largest_cell);
    // A thin board is stretched across, or it would be a hairline.
    let [high, wide] =
        [rows, columns].map(|side| square.max((MIN_SIDE_PIXELS / side).min(largest_cell)));
    let line = usize::from(square >= 8);
    let mut canvas = Canvas::new(rows * high + line, columns * wide + line);

    let inks = &picture.inks;
    for (at, ink) in picture.cells.iter().enumerate() {
        let colour = ink + 2;
        let (top, left) = (at / columns * high, at % columns * wide);
        canvas.fill(top + line..top + high, left + line..left + wide, colour);
    }
    let pen = square.div_ceil(6).max(2).min(square);
    let span = |a: usize, b: usize, size: usize| {
        let inset = (size + line - pen) / 2;
        a.min(b) * size + inset..a.max(b) * size + inset + pen
    };
    for step in picture.path.windows(2) {
        canvas.fill(span(step[0].0, step[1].0, high), span(step[0].1, step[1].1, wide), PATH);
    }

    for (colour, _) in (2..).zip(inks).filter(|(_, ink)| ink.is_landmark) {
        let mut cells = (0..picture.cells.len()).filter(|&at| picture.cells[at] + 2 == colour);
        let first = cells.next().unwrap_or(0);
        if (1 + cells.count()) * high * wide < MIN_LANDMARK_AREA {
            canvas.frame(
                (first / columns * high + high / 2, first % columns * wide + wide / 2),
                colour,
            );
        }
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width as u32, canvas.height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    let palette = [GRID_RGB, PATH_RGB].into_iter().chain(inks.iter().map(|ink| ink.rgb));
    encoder.set_palette(palette.flatten().collect::<Vec<u8>>());
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// Whether a file starts like one that [`png`] wrote, whose palette begins with these two colours.
pub fn is_ours(head: &[u8]) -> bool {
    memchr::memmem::find(head, &[&b"PLTE"[..], &GRID_RGB, &PATH_RGB].concat()).is_some()
}

struct Canvas {
    width: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    fn new(height: usize, width: usize) -> Self {
        Self { width, pixels: vec![GRID; height * width] }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    fn frame(&mut self, (row, column): (usize, usize), colour: u8) {
        let outer = (self.width.max(self.height()) / 80).max(8);
        let ring = outer * 2 / 3..=outer;
        for y in row.saturating_sub(outer)..self.height().min(row + outer + 1) {
            for x in column.saturating_sub(outer)..self.width.min(column + outer + 1) {
                if ring.contains(&y.abs_diff(row).max(x.abs_diff(column))) {
                    self.pixels[y * self.width + x] = colour;
                }
            }
        }
    }

    fn fill(&mut self, rows: Range<usize>, columns: Range<usize>, colour: u8) {
        for row in rows {
            self.pixels[row * self.width..][columns.clone()].fill(colour);
        }
    }
}
