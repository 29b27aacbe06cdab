//! Axes: what they measure, and where a value falls on them.

use crate::ui::number;
use keyprint::table::Cell;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use statrs::function::erf::{erf, erf_inv};

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Linear,
    Log,
    /// Percentages, spaced as normal deviates.
    Probit,
    /// Values are indices into the names. Some names can go unlabelled if they are `ordered`.
    Categories {
        names: Vec<String>,
        ordered: bool,
    },
}

/// One axis of a chart. Its label names the unit, as in "EER (%)". An end that isn't fixed fits the data.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub(super) label: String,
    kind: Kind,
    low: Option<f64>,
    high: Option<f64>,
}

impl Axis {
    fn new(label: &str, kind: Kind) -> Self {
        Self { label: label.to_owned(), kind, low: None, high: None }
    }

    /// Evenly spaced numbers.
    pub fn linear(label: &str) -> Self {
        Self::new(label, Kind::Linear)
    }

    /// Positive numbers, spaced by ratio. Zero is drawn at the edge.
    pub fn log(label: &str) -> Self {
        Self::new(label, Kind::Log)
    }

    /// Percentages on the scale that makes the DET curve of normal scores straight (Martin et al., 1997).
    pub fn probit(label: &str) -> Self {
        Self::new(label, Kind::Probit).range(0.1, 60.0)
    }

    /// Named things, for bars, boxes, intervals and heat maps. On the vertical axis they read from the top.
    pub fn categories(label: &str, names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::named(label, names.into_iter().map(|name| name.to_string()).collect(), false)
    }

    /// Categories in an order, such as times of day, of which only as many are labelled as fit.
    pub fn slots(label: &str, names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::named(label, names.into_iter().map(|name| name.to_string()).collect(), true)
    }

    fn named(label: &str, names: Vec<String>, ordered: bool) -> Self {
        let high = names.len().max(1) as f64 - 0.5;
        Self::new(label, Kind::Categories { names, ordered }).range(-0.5, high)
    }

    /// Fixes both ends. Values beyond them are drawn at the edge.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { low: Some(low), high: Some(high), ..self }
    }

    /// Fixes the lower end at zero.
    pub fn starting_at_zero(self) -> Self {
        Self { low: Some(0.0), ..self }
    }

    pub(super) fn names(&self) -> Option<&[String]> {
        if let Kind::Categories { names, .. } = &self.kind { Some(names) } else { None }
    }

    /// Whether a reader needs every label, since none can be told from its neighbours.
    pub(super) fn needs_every_label(&self) -> bool {
        matches!(self.kind, Kind::Categories { ordered: false, .. })
    }

    /// A value as the table of numbers shows it.
    pub(super) fn cell(&self, value: f64) -> Cell {
        self.names().map_or_else(
            || number(value),
            |names| names.get(value as usize).filter(|_| !value.is_nan()).cloned().into(),
        )
    }

    /// The axis with its open ends fitted to `values`.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Scale {
        let kind = &self.kind;
        let warped = values.map(|value| kind.warp(value)).filter(|value| value.is_finite());
        let (least, most) = warped
            .fold(None, |span, v| span.map_or(Some((v, v)), |(a, b)| Some((v.min(a), v.max(b)))))
            .unwrap_or((0.0, 1.0));
        let margin = if most > least { 0.04 * (most - least) } else { 0.5 };
        let low = self.low.map(|low| kind.warp(low)).filter(|low| low.is_finite()).unwrap_or(least - margin);
        let high = self.high.map(|high| kind.warp(high)).filter(|high| high.is_finite()).unwrap_or(most + margin);
        Scale { kind: kind.clone(), low, high: if high > low { high } else { low + 1.0 } }
    }
}

impl Kind {
    fn warp(&self, value: f64) -> f64 {
        match self {
            _ if value.is_nan() => value,
            Self::Log => value.max(0.0).log10(),
            Self::Probit => erf_inv(value / 50.0 - 1.0),
            _ => value,
        }
    }

    fn unwarp(&self, value: f64) -> f64 {
        match self {
            Self::Log => 10f64.powf(value),
            Self::Probit => 50.0 * (1.0 + erf(value)),
            _ => value,
        }
    }
}

/// An axis with both ends known.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    kind: Kind,
    low: f64,
    high: f64,
}

impl Scale {
    /// How far along the axis a value is, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((self.kind.warp(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The value that is `share` of the way along.
    pub fn value(&self, share: f64) -> f64 {
        self.kind.unwarp(self.low + share.clamp(0.0, 1.0) * (self.high - self.low))
    }

    /// Round values to label, about `room` of them at most. Categories give all of theirs.
    pub fn ticks(&self, room: usize) -> Vec<f64> {
        let (low, high) = (self.value(0.0), self.value(1.0));
        let even = || RangedCoordf64::from(low..high).key_points(room.max(3));
        let within = |mut ticks: Vec<f64>| {
            ticks.retain(|&tick| tick >= low * 0.999 && tick <= high * 1.001);
            ticks
        };
        let decades = |steps: &[f64]| {
            let powers = self.low.floor() as i32..=self.high.ceil() as i32;
            within(powers.flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power))).collect())
        };
        match &self.kind {
            Kind::Linear => even(),
            Kind::Log if self.high - self.low < 0.8 => even(),
            Kind::Log if 3.0 * (self.high - self.low) <= room as f64 => decades(&[1.0, 2.0, 5.0]),
            Kind::Log => decades(&[1.0]),
            Kind::Probit if room < 8 => within(vec![0.01, 0.1, 1.0, 5.0, 20.0, 50.0, 80.0, 95.0]),
            Kind::Probit => within(vec![0.01, 0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 40.0, 60.0, 80.0, 95.0]),
            Kind::Categories { names, .. } => (0..names.len()).map(|index| index as f64).collect(),
        }
    }
}
