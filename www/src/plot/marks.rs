//! Turns layers into the few kinds of mark that can be painted.

use super::frame::{Frame, Sheet};
use super::layer::{Point, Shape};
use super::{Chart, Layer, Tone};
use crate::ui::number;

/// Where text lies from its anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
    /// Reading upward, centred.
    Upright,
    /// Reading upward, and ending at the anchor.
    Hanging,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Path { points: Vec<Point>, width: f64, dashed: bool },
    Area(Vec<Point>),
    Disc { centre: Point, radius: f64 },
    Text { words: String, at: Point, align: Align },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mark {
    pub form: Form,
    pub tone: Tone,
    pub opacity: f64,
}

impl Mark {
    pub fn text(words: &str, at: Point, align: Align, tone: Tone) -> Self {
        Self { form: Form::Text { words: words.to_owned(), at, align }, tone, opacity: 1.0 }
    }

    pub fn hairline(from: Point, to: Point, tone: Tone) -> Self {
        Self { form: Form::Path { points: vec![from, to], width: 1.0, dashed: false }, tone, opacity: 1.0 }
    }
}

/// Draws in one layer's style. Sizes follow the text's, so that they grow in presentation mode.
struct Pen<'a> {
    layer: &'a Layer,
    sheet: &'a Sheet<'a>,
    marks: Vec<Mark>,
}

fn rectangle((x0, y0): Point, (x1, y1): Point) -> Vec<Point> {
    vec![(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
}

fn is_known(point: &Point) -> bool {
    !point.0.is_nan() && !point.1.is_nan()
}

fn hottest(rows: &[Vec<f64>]) -> f64 {
    rows.iter().flatten().copied().fold(0.0, f64::max)
}

impl Pen<'_> {
    fn push(&mut self, form: Form, opacity: f64) {
        let opacity = if self.layer.faint { 0.4 * opacity } else { opacity };
        self.marks.push(Mark { form, tone: self.layer.tone, opacity });
    }

    fn path(&mut self, points: Vec<Point>) {
        let thin = self.layer.faint || matches!(self.layer.shape, Shape::Rule { .. }) && !self.layer.draggable;
        let width = self.sheet.font / if thin { 12.0 } else { 6.0 };
        if points.iter().all(is_known) {
            self.push(Form::Path { points, width, dashed: self.layer.dashed }, 1.0);
        }
    }

    fn area(&mut self, points: Vec<Point>, opacity: f64) {
        if points.iter().all(is_known) {
            self.push(Form::Area(points), opacity);
        }
    }

    fn dot(&mut self, centre @ (x, y): Point) {
        let radius = self.sheet.font * if self.layer.faint { 0.2 } else { 0.3 };
        let reach = 1.3 * radius;
        if self.layer.tone == Tone::Impostor {
            self.area(vec![(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)], 1.0);
        } else if is_known(&centre) {
            self.push(Form::Disc { centre, radius }, 1.0);
        }
    }

    fn ring(&mut self, centre: Point) {
        let disc = |radius| Form::Disc { centre, radius: radius * self.sheet.font };
        let (outer, inner) = (disc(0.55), disc(0.3));
        self.push(outer, 1.0);
        self.marks.push(Mark { form: inner, tone: Tone::Surface, opacity: 1.0 });
    }

    /// The layer's name beside a point, on the side that has room, backed so that it reads over other marks.
    fn label(&mut self, (x, y): Point, gap: f64, frame: &Frame) {
        let (width, half) = ((self.sheet.text_width)(&self.layer.name), 0.6 * self.sheet.font);
        let x = if x + gap + width > frame.right { (x - gap - width).max(frame.left + 2.0) } else { x + gap };
        let y = y.max(half).min(frame.bottom - half - 1.0);
        let backing = Form::Area(rectangle((x - 2.0, y - half), (x + width + 2.0, y + half)));
        self.marks.push(Mark { form: backing, tone: Tone::Surface, opacity: 0.75 });
        self.marks.push(Mark::text(&self.layer.name, (x, y), Align::Left, Tone::Ink));
    }

    /// `lane` is the layer's centre and half-width within a category, in categories.
    fn draw(&mut self, chart: &Chart, frame: &Frame, (offset, half): (f64, f64)) {
        let font = self.sheet.font;
        let at = |category: usize, side: f64, value: f64| {
            frame.pixel(chart.place(category as f64 + offset + side * half, value))
        };
        match &self.layer.shape {
            Shape::Line(points) => {
                for run in points.split(|point| !is_known(point)) {
                    let mut pixels: Vec<Point> = run.iter().map(|&point| frame.pixel(point)).collect();
                    pixels.dedup_by(|a, b| (a.0 - b.0).abs() + (a.1 - b.1).abs() < 0.5);
                    if self.layer.dotted || pixels.len() == 1 {
                        pixels.iter().for_each(|&pixel| self.dot(pixel));
                    }
                    self.path(pixels);
                }
            }
            Shape::Points(points) => points.iter().for_each(|&point| self.dot(frame.pixel(point))),
            Shape::Marker(point) if is_known(point) => {
                self.label(frame.pixel(*point), font, frame);
                self.ring(frame.pixel(*point));
            }
            Shape::Band(spans) => {
                let edge = spans.iter().map(|span| (span.0, span.1)).chain(spans.iter().rev().map(|s| (s.0, s.2)));
                self.area(edge.filter(is_known).map(|point| frame.pixel(point)).collect(), 0.14);
            }
            Shape::Bins(bins) => {
                for run in bins.split(|bin| bin.2 == 0.0).filter(|run| !run.is_empty()) {
                    let tops = run.iter().flat_map(|&(from, to, height)| [(from, height), (to, height)]);
                    let outline = [(run[0].0, 0.0)].into_iter().chain(tops).chain([(run[run.len() - 1].1, 0.0)]);
                    let outline: Vec<Point> = outline.map(|point| frame.pixel(point)).collect();
                    self.area(outline.clone(), 0.3);
                    self.path(outline);
                }
            }
            Shape::Bars(values) => {
                for (index, &value) in values.iter().enumerate() {
                    self.area(rectangle(at(index, -0.9, 0.0), at(index, 0.9, value)), 0.9);
                }
            }
            Shape::Intervals(intervals) => {
                for (index, &[low, estimate, high]) in intervals.iter().enumerate() {
                    self.path(vec![at(index, 0.0, low), at(index, 0.0, high)]);
                    self.dot(at(index, 0.0, estimate));
                }
            }
            Shape::Boxes(boxes) => {
                for (index, &[least, lower, median, upper, most]) in boxes.iter().enumerate() {
                    self.area(rectangle(at(index, -0.7, lower), at(index, 0.7, upper)), 0.3);
                    self.path(vec![at(index, -0.7, median), at(index, 0.7, median)]);
                    self.path(vec![at(index, 0.0, least), at(index, 0.0, lower)]);
                    self.path(vec![at(index, 0.0, upper), at(index, 0.0, most)]);
                }
            }
            Shape::Heat(rows) => {
                let most = hottest(rows).max(f64::MIN_POSITIVE);
                for (y, row) in rows.iter().enumerate() {
                    for (x, value) in row.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                        let corner = |side: f64| frame.pixel((x as f64 + side, y as f64 + side));
                        self.area(rectangle(corner(-0.46), corner(0.46)), heat_opacity(value / most));
                    }
                }
            }
            &Shape::Rule { vertical, value } if !value.is_nan() => {
                let (x, y) = frame.pixel((value, value));
                let ends =
                    if vertical { [(x, frame.top), (x, frame.bottom)] } else { [(frame.left, y), (frame.right, y)] };
                self.path(ends.to_vec());
                self.label(
                    if vertical { (x, frame.top - 0.7 * font) } else { (frame.left, y - 0.8 * font) },
                    0.4 * font,
                    frame,
                );
                if self.layer.draggable {
                    self.ring((ends[0].0.midpoint(ends[1].0), ends[0].1.midpoint(ends[1].1)));
                }
            }
            Shape::Marker(_) | Shape::Rule { .. } => {}
        }
    }
}

/// Zero keeps a trace of colour, which tells it from a missing value.
fn heat_opacity(share: f64) -> f64 {
    0.05 + 0.95 * share.clamp(0.0, 1.0)
}

/// The marks of all of a chart's layers.
pub(super) fn of_layers(chart: &Chart, frame: &Frame, sheet: &Sheet) -> Vec<Mark> {
    let half = 0.4 / chart.layers.iter().filter(|layer| layer.is_grouped()).count().max(1) as f64;
    let mut offset = half - 0.4;
    let draw = |layer| {
        let mut pen = Pen { layer, sheet, marks: Vec::new() };
        pen.draw(chart, frame, (offset, half));
        offset += if layer.is_grouped() { 2.0 * half } else { 0.0 };
        pen.marks
    };
    chart.layers.iter().flat_map(draw).collect()
}

/// What the legend says of a layer.
pub(super) fn legend_words(layer: &Layer) -> String {
    match &layer.shape {
        Shape::Heat(rows) => format!("{}: 0 to {}", layer.name, number(hottest(rows))),
        _ => layer.name.clone(),
    }
}

/// A layer's sample in the legend, running right from `(x, y)`.
pub(super) fn swatch(layer: &Layer, (x, y): Point, width: f64, sheet: &Sheet) -> Vec<Mark> {
    let mut pen = Pen { layer, sheet, marks: Vec::new() };
    let block = |from: f64, to: f64| rectangle((x + from * width, y - 0.2 * width), (x + to * width, y + 0.2 * width));
    match layer.shape {
        Shape::Line(_) => pen.path(vec![(x, y), (x + width, y)]),
        Shape::Points(_) | Shape::Intervals(_) => pen.dot((x + 0.7 * width, y)),
        Shape::Heat(_) => {
            [0.0, 0.25, 0.5, 0.75].into_iter().for_each(|s| pen.area(block(s, s + 0.25), heat_opacity(s / 0.75)));
        }
        _ => pen.area(block(0.3, 1.0), 0.8),
    }
    pen.marks
}
