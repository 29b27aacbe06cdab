//! The per-key classifiers of de-Marcos et al. (2021): voting on the visitor's typing, and compared on a data set.

mod charts;
mod compare;
mod live;
mod results;

pub use compare::Compare;
pub use live::Hearing;

use crate::import;
use crate::ui::{self, Control, El};
use crate::worker::Runner;
use keyprint::classifiers::TrainingConfig;
use keyprint::evaluation::per_key::Protocol;
use live::Live;
use results::Results;
use serde::de::DeserializeOwned;
use std::rc::Rc;

const VIEW: &str = "classifiers";

struct Settings {
    people: Control<f64>,
    folds: Control<String>,
    features: Control<String>,
    kernel: Control<String>,
}

impl Settings {
    fn new() -> Self {
        let kernels = [("rbf", "RBF"), ("linear", "Linear"), ("polynomial", "Polynomial"), ("sigmoid", "Sigmoid")];
        let features = [("raw", "Raw, as in the paper"), ("scaled", "Scaled, with pauses squashed")];
        Self {
            people: Control::slider("People compared", 2.0..=100.0, 1.0, 6.0, |most| format!("the first {most}"))
                .in_address(VIEW, "first"),
            folds: Control::segments("Folds", &[("shuffled", "Shuffled"), ("time", "In time order")])
                .in_address(VIEW, "folds"),
            features: Control::select("Features", &features).in_address(VIEW, "features"),
            kernel: Control::select("The SVM's kernel", &kernels).in_address(VIEW, "kernel"),
        }
    }

    fn job(&self) -> Compare {
        let training = TrainingConfig { scaling: chosen(&self.features), kernel: chosen(&self.kernel), seed: 0 };
        Compare {
            people: self.people.value() as usize,
            protocol: Protocol { fold_strategy: chosen(&self.folds), training },
        }
    }
}

/// The options' values are how the engine's own enums are serialised.
fn chosen<T: DeserializeOwned + Default>(control: &Control<String>) -> T {
    serde_wasm_bindgen::from_value(control.value().into()).unwrap_or_default()
}

pub fn mount(root: &El) {
    let lead = "Can one key tell who typed it? Seven classifiers try, and then vote over many keys.";
    root.child(&ui::page_head("Per-key classifiers", lead)).markup(include_str!("page.html"));
    let (live, results) = (Live::mount(root), Results::mount(root));
    let (settings, runner) = (Rc::new(Settings::new()), Runner::default());
    root.find("#classifiers-status").child(&runner.status.el);

    let compare = {
        let (settings, again) = (settings.clone(), root.find("#classifiers-again"));
        move || {
            let (job, results, again) = (settings.job(), results.clone(), again.visible(false));
            results.reset(job.protocol.fold_strategy);
            runner.start(&job, move |finding| results.take(finding), move |ended| drop(again.visible(ended.is_err())));
        }
    };
    let controls = [&settings.people.el, &settings.folds.el, &settings.features.el, &settings.kernel.el];
    root.find("#classifiers-settings").children(controls.map(|control| {
        let compare = compare.clone();
        control.on("change", move |_| compare())
    }));
    let again = compare.clone();
    root.find("#classifiers-again").on("click", move |_| again());
    root.find("#classifiers-data").child(&import::panel(VIEW, move || {
        live.relearn();
        compare();
    }));
}
