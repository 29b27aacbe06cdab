//! What a chart draws: one named series of one shape.

/// A colour, by its meaning. The style sheet gives each a value for light and dark that colour-blind readers can
/// tell from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// The owner.
    Genuine,
    /// Anyone else.
    Impostor,
    /// The main result.
    Ink,
    /// Context and references.
    Muted,
    /// The nth of several equals. There are eight, and then they repeat.
    Series(usize),
    /// Grid lines.
    Grid,
    /// The background.
    Surface,
}

pub(super) type Point = (f64, f64);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Line(Vec<Point>),
    Points(Vec<Point>),
    Marker(Point),
    /// `(x, low, high)`.
    Band(Vec<(f64, f64, f64)>),
    /// `(from, to, height)`.
    Bins(Vec<(f64, f64, f64)>),
    Bars(Vec<f64>),
    Intervals(Vec<[f64; 3]>),
    Boxes(Vec<[f64; 5]>),
    Heat(Vec<Vec<f64>>),
    Rule {
        vertical: bool,
        value: f64,
    },
}

/// One series. Its name goes in the legend and in the table of numbers. NaN stands for a missing value.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub(super) name: String,
    pub(super) tone: Tone,
    pub(super) shape: Shape,
    pub(super) dashed: bool,
    pub(super) dotted: bool,
    pub(super) faint: bool,
    pub(super) draggable: bool,
}

impl Layer {
    pub(super) fn new(name: &str, tone: Tone, shape: Shape) -> Self {
        Self { name: name.to_owned(), tone, shape, dashed: false, dotted: false, faint: false, draggable: false }
    }

    /// A line through `(x, y)`.
    pub fn line(name: &str, tone: Tone, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(name, tone, Shape::Line(points.into_iter().collect()))
    }

    /// A dot at each `(x, y)`. An impostor's dots are diamonds.
    pub fn points(name: &str, tone: Tone, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(name, tone, Shape::Points(points.into_iter().collect()))
    }

    /// One ringed point, with its name beside it.
    pub fn marker(name: &str, tone: Tone, point: Point) -> Self {
        Self::new(name, tone, Shape::Marker(point))
    }

    /// A shaded interval through `(x, low, high)`. It shares the legend of the line that has its tone.
    pub fn band(name: &str, tone: Tone, spans: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        Self::new(name, tone, Shape::Band(spans.into_iter().collect()))
    }

    /// A bar for each category, of whichever axis has categories. Several layers stand side by side.
    pub fn bars(name: &str, tone: Tone, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, tone, Shape::Bars(values.into_iter().collect()))
    }

    /// `[low, estimate, high]` for each category.
    pub fn intervals(name: &str, tone: Tone, intervals: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::new(name, tone, Shape::Intervals(intervals.into_iter().collect()))
    }

    /// `[minimum, lower quartile, median, upper quartile, maximum]` for each category.
    pub fn boxes(name: &str, tone: Tone, boxes: impl IntoIterator<Item = [f64; 5]>) -> Self {
        Self::new(name, tone, Shape::Boxes(boxes.into_iter().collect()))
    }

    /// A cell for each pair of categories, as `rows[y][x]`, stronger for a higher value. `name` is the quantity.
    pub fn heat(name: &str, tone: Tone, rows: Vec<Vec<f64>>) -> Self {
        Self::new(name, tone, Shape::Heat(rows))
    }

    /// A labelled, upright line at `x`.
    pub fn rule_x(name: &str, tone: Tone, x: f64) -> Self {
        Self::new(name, tone, Shape::Rule { vertical: true, value: x }).dashed()
    }

    /// A labelled, level line at `y`.
    pub fn rule_y(name: &str, tone: Tone, y: f64) -> Self {
        Self::new(name, tone, Shape::Rule { vertical: false, value: y }).dashed()
    }

    /// Dashes a line.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Marks each point of a line.
    pub fn dotted(self) -> Self {
        Self { dotted: true, ..self }
    }

    /// Makes a line or dots thin and pale, as a background to others.
    pub fn faint(self) -> Self {
        Self { faint: true, ..self }
    }

    /// Gives a rule a handle, which [`super::Plot::on_drag`] listens to. Fix the range of the axis that it moves on.
    pub fn draggable(self) -> Self {
        Self { draggable: true, dashed: false, ..self }
    }

    /// Whether the layer takes a place of its own within each category.
    pub(super) fn is_grouped(&self) -> bool {
        matches!(self.shape, Shape::Bars(_) | Shape::Intervals(_) | Shape::Boxes(_))
    }
}
