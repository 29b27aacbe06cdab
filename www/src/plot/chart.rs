//! A chart as data, and its numbers as a table.

use super::layer::{Point, Shape};
use super::{Axis, Layer, Tone};
use crate::ui::number;
use keyprint::table::Table;

const HISTOGRAM_BINS: usize = 28;

/// Two axes and what is drawn on them, from back to front.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) layers: Vec<Layer>,
}

/// One of a layer's numbers: which part of its shape it is, where, and the value if position doesn't show it.
pub(super) struct Datum {
    part: &'static str,
    pub at: Point,
    value: f64,
}

impl Chart {
    /// A chart with nothing on it.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, layers: Vec::new() }
    }

    /// The axes of a detection error trade-off. Add lines of `(FMR, FNMR)` in percent.
    pub fn det() -> Self {
        Self::new(Axis::probit("Impostors let in, FMR (%)"), Axis::probit("Owner turned away, FNMR (%)"))
    }

    /// Histograms on shared bins, each as a share of its own values, so that a few and many compare.
    pub fn histograms(x: Axis, sets: &[(&str, Tone, &[f64])]) -> Self {
        let scale = x.fit(sets.iter().flat_map(|set| set.2).copied());
        let edge = |bin: usize| scale.value(bin as f64 / HISTOGRAM_BINS as f64);
        let layers = sets.iter().filter(|set| !set.2.is_empty()).map(|&(name, tone, values)| {
            let mut shares = [0.0; HISTOGRAM_BINS];
            for &value in values.iter().filter(|value| !value.is_nan()) {
                let bin = (scale.share(value) * HISTOGRAM_BINS as f64) as usize;
                shares[bin.min(HISTOGRAM_BINS - 1)] += 100.0 / values.len() as f64;
            }
            let bins = shares.iter().enumerate().map(|(bin, &share)| (edge(bin), edge(bin + 1), share));
            Layer::new(name, tone, Shape::Bins(bins.collect()))
        });
        let y = Axis::linear("Share of samples (%)").starting_at_zero();
        Self::new(x.range(edge(0), edge(HISTOGRAM_BINS)), y).with_all(layers)
    }

    /// Adds a layer in front.
    pub fn with(self, layer: Layer) -> Self {
        self.with_all([layer])
    }

    /// Adds layers in front.
    pub fn with_all(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }

    /// Where `value` falls for a category, on whichever axis has the categories.
    pub(super) fn place(&self, category: f64, value: f64) -> Point {
        if self.y.names().is_some() { (value, category) } else { (category, value) }
    }

    pub(super) fn data(&self, layer: &Layer) -> Vec<Datum> {
        let datum = |part, at| Datum { part, at, value: f64::NAN };
        let by_category = |parts: &[&'static str], values: &[f64]| {
            let at = |index: usize| self.place((index / parts.len()) as f64, values[index]);
            (0..values.len()).map(|index| datum(parts[index % parts.len()], at(index))).collect()
        };
        match &layer.shape {
            Shape::Line(points) | Shape::Points(points) => points.iter().map(|&point| datum("", point)).collect(),
            Shape::Marker(point) => vec![datum("", *point)],
            Shape::Band(spans) => {
                spans.iter().flat_map(|&(x, low, high)| [datum("low", (x, low)), datum("high", (x, high))]).collect()
            }
            Shape::Bins(bins) => bins.iter().map(|&(from, to, y)| datum("", (from.midpoint(to), y))).collect(),
            Shape::Bars(values) => by_category(&[""], values),
            Shape::Intervals(intervals) => by_category(&["low", "", "high"], intervals.as_flattened()),
            Shape::Boxes(boxes) => {
                by_category(&["minimum", "lower quartile", "median", "upper quartile", "maximum"], boxes.as_flattened())
            }
            Shape::Heat(rows) => {
                let cell = |x: usize, y: usize| Datum { part: "", at: (x as f64, y as f64), value: rows[y][x] };
                (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| cell(x, y))).collect()
            }
            &Shape::Rule { vertical, value } => {
                vec![datum("", if vertical { (value, f64::NAN) } else { (f64::NAN, value) })]
            }
        }
    }

    /// Every number that the chart draws, up to `limit` rows.
    pub(super) fn table(&self, limit: usize) -> Table {
        let heat = self.layers.iter().any(|layer| matches!(layer.shape, Shape::Heat(_)));
        let columns = 3 + usize::from(heat);
        let mut table = Table::new(["Series", &self.x.label, &self.y.label, "Value"].into_iter().take(columns));
        let data = self.layers.iter().flat_map(|layer| self.data(layer).into_iter().map(move |datum| (layer, datum)));
        for (layer, Datum { part, at, value }) in data.take(limit) {
            let series = if part.is_empty() { layer.name.clone() } else { format!("{}, {part}", layer.name) };
            table.push(vec![series.into(), self.x.cell(at.0), self.y.cell(at.1), number(value)]);
        }
        table
    }
}
