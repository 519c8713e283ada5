//! Charts of named counts on a logarithmic scale, in SVG.
//!
//! | File | Its job |
//! |---|---|
//! | `data` | What a chart shows |
//! | `dots` | A chart with a line for each measurement |
//! | `curves` | A chart of measurements against size |
//! | `frame` | The axes and the curves within one rectangle of that chart |
//! | `scale` | The logarithmic axis |
//! | `svg` | Shapes and text |
//! | `numbers` | Numbers as text |

mod curves;
mod data;
mod dots;
mod frame;
mod numbers;
mod scale;
mod svg;

pub(crate) use curves::curve_chart;
pub(crate) use data::{Captions, Measurement, MeasurementsAtSize};
pub(crate) use dots::dot_chart;
pub(crate) use numbers::with_commas;
