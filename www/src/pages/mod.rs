//! The pages, and the jobs that they give to the worker.
//!
//! A page is mounted on its first visit and then kept, hidden while another shows. All pages share one document, so
//! each prefixes its ids with its name.

pub mod class;
pub mod classifiers;
pub mod lessons;
pub mod study;
pub mod verify;

use crate::ui::El;
use crate::worker::Handler;

/// Builds a page inside an empty element.
type Mount = fn(&El);

/// The pages in the `lab` binary, by the names that the navigation in `index.html` links to.
#[rustfmt::skip]
pub const ROUTES: &[(&str, Mount)] = &[
    ("class", class::mount),
    ("classifiers", classifiers::mount),
    ("study", study::mount),
    ("lessons", lessons::mount),
];

/// Every job that the worker runs.
#[rustfmt::skip]
pub const JOBS: &[Handler] = &[
    Handler::of::<classifiers::Compare>(),
    Handler::of::<classifiers::Hearing>(),
    Handler::of::<lessons::LengthJob>(),
    Handler::of::<crate::import::Import>(),
    Handler::of::<crate::import::Simulate>(),
    Handler::of::<crate::import::TryMapping>(),
    Handler::of::<study::jobs::TakeSurvey>(),
    Handler::of::<study::jobs::MeasureCurves>(),
    Handler::of::<study::jobs::ExportScores>(),
    Handler::of::<study::jobs::MapTemplate>(),
    Handler::of::<study::jobs::RunReplay>(),
];
