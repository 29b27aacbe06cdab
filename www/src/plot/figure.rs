//! A plot in the page: its title, its canvas, its numbers and its exports.

use super::Chart;
use super::frame::Frame;
use super::paint::{Picture, Size};
use super::threshold::set_aria_attributes;
use crate::ui::{self, El, download, el, window};
use gloo_events::EventListener;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlCanvasElement, ResizeObserver};

/// A longer table is slow to build and no use to read. The CSV file has every row.
const ROWS_SHOWN: usize = 400;
const EXPORT: Size = Size { width: 720.0, height: 420.0, margin: 16.0, density: 2.0 };

/// A figure that shows a [`Chart`]. Make it once, and call [`Plot::show`] as often as the numbers change.
///
/// Clones are handles on the same one. The classes `short` and `tall` on `el` change its height.
#[derive(Clone)]
pub struct Plot {
    /// What to put in the page.
    pub el: El,
    pub(super) canvas: El,
    pub(super) state: Rc<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub chart: RefCell<Option<Chart>>,
    pub frame: RefCell<Option<Frame>>,
    draw_requested: Cell<bool>,
}

impl Plot {
    /// An empty plot.
    pub fn new(title: &str) -> Self {
        let figure = el("figure.plot").markup(include_str!("figure.html"));
        let plot = Self { canvas: figure.find("canvas"), el: figure, state: Rc::default() };
        plot.set_title(title);
        plot.empty("Nothing to show yet.");

        let exports = [("PNG", Self::save_png as fn(&Self)), ("SVG", Self::save_svg), ("CSV", Self::save_csv)];
        plot.el.find(".actions").children(exports.map(|(format, save)| {
            let plot = plot.clone();
            ui::button(&format!("Save {format}"), move || save(&plot))
        }));
        let opened = plot.clone();
        plot.el.find("details").on("toggle", move |_| opened.request_draw());

        // The window also signals a change of theme or of pixel density as a resize.
        let (resized, restyled) = (plot.clone(), plot.clone());
        let resized = Closure::<dyn Fn()>::new(move || resized.request_draw()).into_js_value();
        ResizeObserver::new(resized.unchecked_ref()).unwrap_throw().observe(&plot.canvas);
        EventListener::new(&window(), "resize", move |_| restyled.request_draw()).forget();
        plot
    }

    /// Changes the title.
    pub fn set_title(&self, title: &str) {
        self.el.find(".plot-title").text(title);
    }

    /// Marks the plot, and what is exported from it, as made from generated people.
    pub fn set_simulated(&self, simulated: bool) {
        self.el.find(".simulated").visible(simulated);
    }

    /// Says under the plot what it shows, with its main figures.
    pub fn set_summary(&self, summary: &str) {
        self.el.find(".plot-summary").text(summary);
    }

    /// Shows a chart from the next frame on.
    pub fn show(&self, chart: Chart) {
        let rows = if chart.y.needs_every_label() { chart.y.names().map_or(0, <[_]>::len) } else { 0 };
        self.el.class("is-empty", false).css("--rows", &rows.min(60).to_string());
        self.canvas.attr("aria-label", &format!("{}: {} against {}", self.title(), chart.y.label, chart.x.label));
        self.state.chart.replace(Some(chart));
        self.request_draw();
    }

    /// Shows, in place of a chart, what the user can do to get one.
    pub fn empty(&self, message: &str) {
        self.el.class("is-empty", true).find(".plot-empty").text(message);
        self.set_summary("");
        self.state.chart.take();
    }

    fn title(&self) -> String {
        let title = self.el.find(".plot-title").text_content().unwrap_or_default();
        if self.el.find(".simulated").has_attribute("hidden") { title } else { format!("{title} (simulated)") }
    }

    fn request_draw(&self) {
        if !self.state.draw_requested.replace(true) {
            let plot = self.clone();
            window().request_animation_frame(Closure::once_into_js(move || plot.draw()).unchecked_ref()).unwrap_throw();
        }
    }

    fn draw(&self) {
        self.state.draw_requested.set(false);
        let (width, height) = (f64::from(self.canvas.client_width()), f64::from(self.canvas.client_height()));
        let chart = self.state.chart.borrow();
        let Some(chart) = chart.as_ref().filter(|_| width > 0.0) else { return };
        // plotters draws on whole pixels, so even a plain screen gets two for each of its own.
        let size = Size { width, height, margin: 0.0, density: window().device_pixel_ratio().max(2.0) };
        let picture = Picture::new(chart, None, &self.canvas, size);
        picture.paint_canvas(self.canvas.unchecked_ref());
        set_aria_attributes(&self.canvas, chart, &picture.frame);
        self.state.frame.replace(Some(picture.frame));

        if self.el.find("details").has_attribute("open") {
            let table = chart.table(ROWS_SHOWN);
            self.el.find(".plot-numbers").clear().child(&ui::table(&self.title(), &table));
            self.el.find(".plot-cut").visible(table.rows.len() == ROWS_SHOWN);
        }
    }

    fn file_name(&self, extension: &str) -> String {
        let title = self.title().to_lowercase();
        let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        format!("{}.{extension}", words.join("-"))
    }

    fn export(&self) -> Option<Picture> {
        let size = Size { height: EXPORT.height.max(f64::from(self.canvas.client_height())), ..EXPORT };
        Some(Picture::new(self.state.chart.borrow().as_ref()?, Some(&self.title()), &self.canvas, size))
    }

    fn save_png(&self) {
        let Some(picture) = self.export() else { return };
        let (canvas, name) = (el("canvas"), self.file_name("png"));
        let canvas: &HtmlCanvasElement = canvas.unchecked_ref();
        picture.paint_canvas(canvas);
        let save = Closure::once_into_js(move |png: Blob| download::blob(&name, &png));
        canvas.to_blob(save.unchecked_ref()).unwrap_throw();
    }

    fn save_svg(&self) {
        if let Some(picture) = self.export() {
            download::bytes(&self.file_name("svg"), "image/svg+xml", picture.svg().as_bytes());
        }
    }

    fn save_csv(&self) {
        if let Some(chart) = self.state.chart.borrow().as_ref() {
            download::csv(&self.file_name("csv"), &chart.table(usize::MAX));
        }
    }
}
