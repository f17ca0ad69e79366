//! The built-in corpus: named families of cases, in judging order, small ones first.

mod edge;
mod family;
mod full_size;
mod random;
mod shapes;
pub mod trials;

pub use family::Family;

pub fn all() -> impl Iterator<Item = &'static Family> {
    edge::FAMILIES.iter().chain(full_size::FAMILIES)
}
