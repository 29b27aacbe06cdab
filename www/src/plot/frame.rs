//! A chart's drawing area, and the mapping from data coordinates to it. Lengths are CSS pixels.

use super::axis::Scale;
use super::layer::Point;

/// The room that a chart has, and the size of its text.
pub(super) struct Sheet<'a> {
    pub width: f64,
    pub height: f64,
    pub font: f64,
    pub text_width: &'a dyn Fn(&str) -> f64,
}

/// The rectangle inside the axes.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub x: Scale,
    pub y: Scale,
    /// Categories read from the top, and numbers from the bottom.
    pub downward: bool,
}

impl Frame {
    pub fn pixel(&self, (x, y): Point) -> Point {
        let down = if self.downward { self.y.share(y) } else { 1.0 - self.y.share(y) };
        (self.left + self.x.share(x) * (self.right - self.left), self.top + down * (self.bottom - self.top))
    }

    /// How far along each axis of numbers a pixel is.
    pub fn shares(&self, (x, y): Point) -> Point {
        ((x - self.left) / (self.right - self.left), (self.bottom - y) / (self.bottom - self.top))
    }
}
