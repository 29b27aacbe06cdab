//! Moving a plot's threshold, by pointer and by keyboard.

use super::Plot;
use super::frame::Frame;
use super::threshold::{Handle, find_handle};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{KeyboardEvent, PointerEvent};

/// How far along its axis a key moves the rule.
fn step(key: &str) -> Option<f64> {
    Some(match key {
        "ArrowRight" | "ArrowUp" => 0.01,
        "ArrowLeft" | "ArrowDown" => -0.01,
        "PageUp" => 0.1,
        "PageDown" => -0.1,
        "End" => 1.0,
        "Home" => -1.0,
        _ => return None,
    })
}

impl Plot {
    /// Calls `dragged` with the value that the user moves a [`super::Layer::draggable`] rule to. It should show the
    /// chart again with the rule there.
    pub fn on_drag(&self, dragged: impl Fn(f64) + 'static) -> Self {
        let dragged = Rc::new(dragged);
        for name in ["pointerdown", "pointermove"] {
            let (plot, dragged) = (self.clone(), dragged.clone());
            self.canvas.on(name, move |event| {
                let event: &PointerEvent = event.unchecked_ref();
                if name == "pointerdown" {
                    plot.canvas.set_pointer_capture(event.pointer_id()).ok();
                }
                let pixel = (f64::from(event.offset_x()), f64::from(event.offset_y()));
                let value = plot.moved(|handle, frame| {
                    let (across, up) = frame.shares(pixel);
                    if handle.vertical { across } else { up }
                });
                if let Some(value) = value.filter(|_| plot.canvas.has_pointer_capture(event.pointer_id())) {
                    dragged(value);
                }
            });
        }
        let plot = self.clone();
        self.canvas.on("keydown", move |event| {
            let Some(step) = step(&event.unchecked_ref::<KeyboardEvent>().key()) else { return };
            if let Some(value) = plot.moved(|handle, _| handle.scale.share(handle.value) + step) {
                event.prevent_default();
                dragged(value);
            }
        });
        self.clone()
    }

    /// The rule's value once it is moved to the share of its axis that `to` gives.
    fn moved(&self, to: impl Fn(&Handle, &Frame) -> f64) -> Option<f64> {
        let (chart, frame) = (self.state.chart.borrow(), self.state.frame.borrow());
        let handle = find_handle(chart.as_ref()?, frame.as_ref()?)?;
        Some(handle.scale.value(to(&handle, frame.as_ref()?)))
    }
}
