//! Lays a chart out as marks: its legend, axes and layers. Lengths are CSS pixels.

use super::axis::Scale;
use super::frame::{Frame, Sheet};
use super::layer::{Point, Shape};
use super::marks::{self, Align, Mark};
use super::{Axis, Chart, Layer, Tone};

impl Sheet<'_> {
    /// The chart as marks from back to front, under its title if it is to stand alone.
    pub fn lay_out(&self, chart: &Chart, title: Option<&str>) -> (Frame, Vec<Mark>) {
        let font = self.font;
        let mut marks = Vec::new();
        let mut top = 0.0;
        if let Some(title) = title {
            marks.push(Mark::text(&self.shorten(title, self.width), (0.0, 0.7 * font), Align::Left, Tone::Ink));
            top += 2.0 * font;
        }
        let has_upright_rule =
            chart.layers.iter().any(|layer| matches!(layer.shape, Shape::Rule { vertical: true, .. }));
        top = self.legend(chart, top, &mut marks) + font * if has_upright_rule { 1.6 } else { 0.8 };

        let mut points: Vec<Point> = chart.layers.iter().flat_map(|layer| chart.data(layer)).map(|d| d.at).collect();
        if chart.layers.iter().any(|layer| matches!(layer.shape, Shape::Bars(_))) {
            points.push(chart.place(0.0, 0.0));
        }
        let (x, y) = (chart.x.fit(points.iter().map(|at| at.0)), chart.y.fit(points.iter().map(|at| at.1)));

        let y_ticks = self.ticks(&chart.y, &y, (self.height - top) / (2.6 * font), 0.33 * self.width);
        let left = self.widest(&y_ticks) + 2.2 * font;
        let right = self.width - font;
        let x_ticks = self.ticks(&chart.x, &x, (right - left) / (3.4 * font), (7.0 * font).max((right - left) / 7.0));
        let crowded = (self.widest(&x_ticks) + 0.5 * font) * x_ticks.len() as f64 > right - left;
        let turned = crowded && chart.x.needs_every_label();
        let bottom = self.height - 2.3 * font - if turned { self.widest(&x_ticks) } else { font };
        let frame = Frame { left, right, top, bottom, x, y, downward: chart.y.names().is_some() };

        let x_room = if turned { 1.1 * font } else { self.widest(&x_ticks) + 0.5 * font };
        for (value, words) in thin(&x_ticks, (right - left) / x_room) {
            let x = frame.pixel((*value, 0.0)).0;
            if chart.x.names().is_none() {
                marks.push(Mark::hairline((x, top), (x, bottom), Tone::Grid));
            }
            let (y, align) = if turned { (0.5, Align::Hanging) } else { (1.0, Align::Centre) };
            marks.push(Mark::text(words, (x, bottom + y * font), align, Tone::Muted));
        }
        for (value, words) in thin(&y_ticks, (bottom - top) / (1.1 * font)) {
            let y = frame.pixel((0.0, *value)).1;
            if !frame.downward {
                marks.push(Mark::hairline((left, y), (right, y), Tone::Grid));
            }
            marks.push(Mark::text(words, (left - 0.5 * font, y), Align::Right, Tone::Muted));
        }
        marks.push(Mark::hairline((left, bottom), (right, bottom), Tone::Muted));
        for (axis, room, middle, align) in [
            (&chart.x, self.width, left.midpoint(right), Align::Centre),
            (&chart.y, self.height, top.midpoint(bottom), Align::Upright),
        ] {
            let label = self.shorten(&axis.label, room);
            let half = (self.text_width)(&label) / 2.0;
            let along = middle.max(half).min(room - half);
            let at = if align == Align::Centre { (along, self.height - 0.7 * font) } else { (0.7 * font, along) };
            marks.push(Mark::text(&label, at, align, Tone::Muted));
        }
        marks.extend(marks::of_layers(chart, &frame, self));
        (frame, marks)
    }

    /// Adds the legend below `top`, and gives its lower edge.
    fn legend(&self, chart: &Chart, top: f64, marks: &mut Vec<Mark>) -> f64 {
        let named = |layer: &&Layer| !matches!(layer.shape, Shape::Band(_) | Shape::Rule { .. } | Shape::Marker(_));
        let mut entries: Vec<&Layer> = Vec::new();
        for layer in chart.layers.iter().filter(named) {
            if entries.iter().all(|entry| entry.name != layer.name) {
                entries.push(layer);
            }
        }
        if entries.len() < 2 && !entries.iter().any(|layer| matches!(layer.shape, Shape::Heat(_))) {
            return top;
        }
        let (swatch, line) = (1.6 * self.font, 1.45 * self.font);
        let (mut x, mut y) = (0.0, top + line / 2.0);
        for layer in entries {
            let words = self.shorten(&marks::legend_words(layer), self.width - 2.0 * swatch);
            let width = swatch + 0.4 * self.font + (self.text_width)(&words);
            if x > 0.0 && x + width > self.width {
                (x, y) = (0.0, y + line);
            }
            marks.extend(marks::swatch(layer, (x, y), swatch, self));
            marks.push(Mark::text(&words, (x + swatch + 0.4 * self.font, y), Align::Left, Tone::Ink));
            x += width + self.font;
        }
        y + line / 2.0
    }

    fn ticks(&self, axis: &Axis, scale: &Scale, room: f64, widest: f64) -> Vec<(f64, String)> {
        scale
            .ticks(room as usize)
            .into_iter()
            .map(|tick| (tick, self.shorten(&axis.cell(tick).to_string(), widest)))
            .collect()
    }

    fn widest(&self, ticks: &[(f64, String)]) -> f64 {
        ticks.iter().map(|(_, words)| (self.text_width)(words)).fold(0.0, f64::max)
    }

    fn shorten(&self, words: &str, room: f64) -> String {
        let width = (self.text_width)(words);
        if width <= room {
            return words.to_owned();
        }
        let kept = words.chars().count() as f64 * (room - self.font) / width;
        words.chars().take(kept as usize).chain(['…']).collect()
    }
}

/// Evenly spread items, `room` of them at most.
fn thin<T>(items: &[T], room: f64) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().saturating_sub(1).div_ceil((room as usize).max(1)).max(1))
}
