//! The fingerprint that fills in as the visitor enrols: a piece of ridge for each key, broken where they hesitate.

use crate::ui::{El, svg};
use keyprint::Millis;
use std::f64::consts::FRAC_PI_2;

const RIDGES: u8 = 9;
/// The distance between ridges, and the length of a piece, in the units of the drawing.
const PITCH: f64 = 10.0;
/// How far a ridge can run on below its arch.
const LEG: f64 = 120.0;
/// A key that comes this many times later than usual is a hesitation.
const HESITATION: f64 = 1.7;

pub struct Print {
    pieces: Vec<El>,
    inked: usize,
    next: usize,
    usual_gap: f64,
}

/// The point `along` a ridge from its top: an arch whose legs sweep to one side, as in a loop pattern.
fn ridge_point(radius: f64, along: f64) -> (f64, f64) {
    let angle = (along / radius).clamp(-FRAC_PI_2, FRAC_PI_2);
    let leg = (along - angle * radius).abs();
    (radius * angle.sin() - leg * leg / 330.0, leg - radius * angle.cos())
}

fn on_fingertip((x, y): (f64, f64)) -> bool {
    ((x + 2.0) / 80.0).hypot((y - 12.0) / 102.0) < 1.0
}

/// The pieces as path data, from the core outward.
fn pieces() -> impl Iterator<Item = String> {
    (0..RIDGES).flat_map(|ridge| {
        let radius = (f64::from(ridge) + 0.5) * PITCH;
        let steps = ((radius * FRAC_PI_2 + LEG) / PITCH) as i32;
        (-steps..steps).filter_map(move |step| {
            let points = [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| ridge_point(radius, (f64::from(step) + part) * PITCH));
            on_fingertip(points[2]).then(|| format!("M{}", points.map(|(x, y)| format!("{x:.1} {y:.1}")).join(" ")))
        })
    })
}

impl Print {
    /// Draws a blank print in `drawing`. Until keys replace them, its breaks are ornament.
    pub fn new(drawing: &El) -> Self {
        let piece = |(index, path): (usize, String)| svg("path").attr("d", &path).class("gap", index * index % 23 == 3);
        let pieces: Vec<El> = pieces().enumerate().map(piece).collect();
        drawing.children(pieces.iter().cloned());
        Self { pieces, inked: 0, next: 0, usual_gap: 200.0 }
    }

    /// Inks `share` of the print.
    pub fn fill(&mut self, share: f64) {
        let inked = (share.clamp(0.0, 1.0) * self.pieces.len() as f64) as usize;
        for index in self.inked.min(inked)..self.inked.max(inked) {
            self.pieces[index].class("inked", index < inked);
        }
        if inked != self.inked {
            self.next = inked % self.pieces.len();
        }
        self.inked = inked;
    }

    /// Redraws the next piece for a key that came `gap` after the one before.
    pub fn press(&mut self, gap: Option<Millis>) {
        let gap = gap.map_or(self.usual_gap, |gap| gap.0);
        let count = self.pieces.len();
        let after_break = self.pieces[(self.next + count - 1) % count].class_list().contains("gap");
        self.pieces[self.next].class("gap", gap > HESITATION * self.usual_gap && !after_break).class("fresh", true);
        self.pieces[(self.next + count / 2) % count].class("fresh", false);
        self.usual_gap += 0.1 * (gap.min(3.0 * self.usual_gap) - self.usual_gap);
        self.next = (self.next + 1) % count;
    }
}
