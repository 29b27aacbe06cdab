//! A chart's draggable threshold, and its ARIA attributes.

use super::Chart;
use super::axis::Scale;
use super::frame::Frame;
use super::layer::Shape;
use crate::ui::{El, number};

/// A chart's draggable rule.
pub(super) struct Handle<'a> {
    name: &'a str,
    pub vertical: bool,
    pub value: f64,
    pub scale: &'a Scale,
}

pub(super) fn find_handle<'a>(chart: &'a Chart, frame: &'a Frame) -> Option<Handle<'a>> {
    chart.layers.iter().find_map(|layer| match layer.shape {
        Shape::Rule { vertical, value } if layer.draggable => {
            Some(Handle { name: &layer.name, vertical, value, scale: if vertical { &frame.x } else { &frame.y } })
        }
        _ => None,
    })
}

/// Presents `canvas` as a slider while `chart` has a rule to drag, and otherwise as an image.
pub(super) fn set_aria_attributes(canvas: &El, chart: &Chart, frame: &Frame) {
    let Some(Handle { name, vertical, value, scale }) = find_handle(chart, frame) else {
        let slider =
            ["tabindex", "aria-orientation", "aria-valuemin", "aria-valuemax", "aria-valuenow", "aria-valuetext"];
        slider.into_iter().fold(canvas.attr("role", "img"), |canvas, name| canvas.flag(name, false));
        return;
    };
    canvas.attr("role", "slider").attr("tabindex", "0");
    canvas.attr("aria-orientation", if vertical { "horizontal" } else { "vertical" });
    let [least, now, most] = [scale.value(0.0), value, scale.value(1.0)].map(|value| number(value).to_string());
    canvas.attr("aria-valuemin", &least).attr("aria-valuemax", &most);
    canvas.attr("aria-valuenow", &now).attr("aria-valuetext", &format!("{name}: {now}"));
}
