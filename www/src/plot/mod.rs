//! Every plot on the site.
//!
//! A page describes a [`Chart`] as two [`Axis`] and some [`Layer`]s, and shows it in a [`Plot`]. The chart is laid out
//! as plain marks, which plotters paints on a canvas or into an SVG file; the same chart gives the table of numbers.

mod axis;
mod chart;
mod det;
mod drag;
mod figure;
mod frame;
mod layer;
mod layout;
mod marks;
mod paint;
mod threshold;

pub use axis::Axis;
pub use chart::Chart;
pub use det::eer_sentence;
pub use figure::Plot;
pub use layer::{Layer, Tone};
