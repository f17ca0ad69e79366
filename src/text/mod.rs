//! Text coming in and going out: decoding, escaping, styles, units and wording.

pub mod decode;
pub mod escape;
pub mod style;
pub mod units;
pub mod words;
