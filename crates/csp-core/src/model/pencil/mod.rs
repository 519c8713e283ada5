//! The words that pencil puzzles share, beyond a grid's own geometry.

mod borders;
mod links;
mod rooms;
mod shape;

pub use borders::Borders;
pub use links::Links;
pub use shape::Shape;
