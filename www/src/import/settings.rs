//! The controls of the simulated population, and those of reading files.

use crate::ui::{Control, El, address};
use keyprint::dataset::Options;
use keyprint::dataset::simulate::Population;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Intl, js_name = supportedValuesOf)]
    fn supported(kind: &str) -> Vec<String>;
}

/// Sliders, each with its name in the address and its default.
pub struct Crowd([(&'static str, f64, Control<f64>); 4]);

impl Crowd {
    pub fn new() -> Self {
        let Population { users, sessions, likeness, seed, .. } = Population::default();
        let alike = |likeness: f64| match (likeness * 100.0).round() {
            50.0 => "as real people".into(),
            percent => format!("{percent}%"),
        };
        let whole: fn(f64) -> String = |value| value.to_string();
        let slider = |key, label, range, step, initial, describe: fn(f64) -> String| {
            (key, initial, Control::slider(label, range, step, initial, describe))
        };
        Self([
            slider("people", "People", 4.0..=100.0, 1.0, users as f64, whole),
            slider("visits", "Sessions each", 40.0..=500.0, 20.0, sessions as f64, whole),
            slider("alike", "How alike", 0.0..=1.0, 0.05, likeness, alike),
            slider("town", "Seed", 1.0..=50.0, 1.0, seed as f64, whole),
        ])
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control<f64>> {
        self.0.iter().map(|(.., control)| control)
    }

    pub fn population(&self) -> Population {
        let [users, sessions, likeness, seed] = self.0.each_ref().map(|(.., control)| control.value());
        Population {
            users: users as usize,
            sessions: sessions as usize,
            likeness,
            seed: seed as u64,
            ..Population::default()
        }
    }

    /// Takes the values that the address of the page named `view` has.
    pub fn follow(&self, view: &str) {
        for (key, _, control) in &self.0 {
            address::get(view, key).into_iter().for_each(|value| control.set(value));
        }
    }

    /// Puts the values in the address of the page named `view`.
    pub fn publish(&self, view: &str) {
        for (key, default, control) in &self.0 {
            address::set(view, key, (control.value() != *default).then(|| control.value().to_string()).as_deref());
        }
    }
}

/// The time zone, the clock window, the date order and the decimal mark.
pub struct Reading(pub [Control<String>; 4]);

impl Reading {
    pub fn new() -> Self {
        let zones = supported("timeZone").into_iter().map(|zone| (zone.clone(), zone.replace('_', " ")));
        let first = [("", "UTC, or New York for StudentLife"), ("UTC", "UTC")].map(|(a, b)| (a.into(), b.into()));
        let windows = ["5", "10", "15", "30", "60", "120"].map(|minutes| (minutes, format!("{minutes} minutes")));
        let window = Control::select("Sessions, where none are marked", &windows);
        window.set(Options::default().window_minutes.to_string());
        let shown = ("", "As the file shows");
        Self([
            Control::select("Time zone", &Vec::from_iter(first.into_iter().chain(zones))),
            window,
            Control::select("Date order", &[shown, ("dmy", "dmy: 31/12/2024"), ("mdy", "mdy: 12/31/2024")]),
            Control::select("Decimal mark", &[shown, ("point", "Point: 1,234.5"), ("comma", "Comma: 1.234,5")]),
        ])
    }

    pub fn elements(&self) -> impl Iterator<Item = El> {
        self.0.iter().map(|control| control.el.clone())
    }

    pub fn options(&self) -> Options {
        let [zone, window, dates, decimals] = self.0.each_ref().map(Control::value);
        let defaults = Options::default();
        Options {
            time_zone: Some(zone).filter(|zone| !zone.is_empty()),
            window_minutes: window.parse().unwrap_or(defaults.window_minutes),
            date_order: dates.parse().ok(),
            decimal_mark: decimals.parse().ok(),
            ..defaults
        }
    }
}
