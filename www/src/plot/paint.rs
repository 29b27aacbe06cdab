//! Paints marks with plotters, on a canvas or into an SVG file, in the page's colours.

use super::frame::{Frame, Sheet};
use super::layer::Point;
use super::marks::{Align, Form, Mark};
use super::{Chart, Tone};
use crate::ui::{El, window};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_canvas::CanvasBackend;
use std::collections::BTreeMap;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// plotters-svg divides every font size by this.
const SVG_FONT_DIVISOR: f64 = 1.24;

/// The size of a picture in CSS pixels, and how many real pixels make one of those.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub width: f64,
    pub height: f64,
    pub margin: f64,
    pub density: f64,
}

impl Size {
    fn pixels(self) -> (u32, u32) {
        let pixels = |length: f64| ((length + 2.0 * self.margin) * self.density).round() as u32;
        (pixels(self.width), pixels(self.height))
    }
}

/// A chart that is laid out and coloured, ready for either backend.
pub(super) struct Picture {
    pub frame: Frame,
    marks: Vec<Mark>,
    size: Size,
    font: f64,
    family: String,
    colours: BTreeMap<Tone, RGBColor>,
}

fn context(canvas: &HtmlCanvasElement) -> CanvasRenderingContext2d {
    canvas.get_context("2d").ok().flatten().expect_throw("a 2D canvas").unchecked_into()
}

fn computed(element: &El, property: &str) -> String {
    let style = window().get_computed_style(element).ok().flatten();
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}

/// A tone's colour in the theme that is showing. Only a real property resolves `light-dark()`, so `probe` takes it.
fn colour(probe: &El, tone: Tone) -> RGBColor {
    let variable = match tone {
        Tone::Series(index) => format!("var(--series-{})", index % 8),
        named => format!("var(--{named:?})").to_lowercase(),
    };
    let rgb = computed(&probe.css("outline-color", &variable), "outline-color");
    probe.css("outline-color", "");
    let mut channels = rgb.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let [red, green, blue] = [(); 3].map(|()| channels.next().unwrap_or(128));
    RGBColor(red, green, blue)
}

impl Picture {
    /// Lays `chart` out in the font and the colours that apply to `canvas`.
    pub fn new(chart: &Chart, title: Option<&str>, canvas: &El, size: Size) -> Self {
        let family = computed(canvas, "font-family");
        let font = computed(canvas, "font-size").trim_end_matches("px").parse().unwrap_or(12.0);
        let ruler = context(canvas.unchecked_ref());
        ruler.set_font(&format!("{font}px {family}"));
        let text_width = |words: &str| ruler.measure_text(words).map_or(0.0, |metrics| metrics.width());
        let sheet = Sheet { width: size.width, height: size.height, font, text_width: &text_width };
        let (frame, marks) = sheet.lay_out(chart, title);
        let mut colours = BTreeMap::new();
        for tone in marks.iter().map(|mark| mark.tone).chain([Tone::Surface]) {
            colours.entry(tone).or_insert_with(|| colour(canvas, tone));
        }
        Self { frame, marks, size, font, family, colours }
    }

    /// Sizes `canvas` to the picture, and paints on it.
    pub fn paint_canvas(&self, canvas: &HtmlCanvasElement) {
        let (width, height) = self.size.pixels();
        canvas.set_width(width);
        canvas.set_height(height);
        context(canvas).set_line_join("round");
        self.paint(CanvasBackend::with_canvas_object(canvas.clone()).unwrap_throw(), 1.0);
    }

    /// The picture as an SVG file.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.paint(SVGBackend::with_string(&mut svg, self.size.pixels()), SVG_FONT_DIVISOR);
        svg
    }

    fn paint(&self, backend: impl DrawingBackend, font_factor: f64) {
        let area = backend.into_drawing_area();
        let length = |length: f64| (length * self.size.density).round() as i32;
        let pixel = |&(x, y): &Point| (length(x + self.size.margin), length(y + self.size.margin));
        // plotters-svg writes the family into an attribute as it is.
        let family = self.family.replace('"', "'");
        area.fill(&self.colours[&Tone::Surface]).ok().expect_throw("painting failed");
        for Mark { form, tone, opacity } in &self.marks {
            let colour = self.colours[tone].mix(*opacity);
            let painted = match form {
                Form::Path { points, width, dashed } => {
                    let points: Vec<_> = points.iter().map(pixel).collect();
                    let style = colour.stroke_width(length(*width).max(1) as u32);
                    if *dashed {
                        area.draw(&DashedPathElement::new(points, length(0.4 * self.font), length(4.0), style))
                    } else {
                        area.draw(&PathElement::new(points, style))
                    }
                }
                Form::Area(points) => area.draw(&Polygon::new(Vec::from_iter(points.iter().map(pixel)), colour)),
                Form::Disc { centre, radius } => {
                    area.draw(&Circle::new(pixel(centre), length(*radius), colour.filled()))
                }
                Form::Text { words, at, align } => {
                    let (anchor, turn) = match align {
                        Align::Left => (HPos::Left, FontTransform::None),
                        Align::Centre => (HPos::Center, FontTransform::None),
                        Align::Right => (HPos::Right, FontTransform::None),
                        Align::Upright => (HPos::Center, FontTransform::Rotate270),
                        Align::Hanging => (HPos::Right, FontTransform::Rotate270),
                    };
                    let font = (family.as_str(), self.font * self.size.density * font_factor).into_font();
                    let style = font.transform(turn).color(&colour).pos(Pos::new(anchor, VPos::Center));
                    area.draw_text(words, &style, pixel(at))
                }
            };
            painted.ok().expect_throw("painting failed");
        }
        area.present().ok().expect_throw("painting failed");
    }
}
