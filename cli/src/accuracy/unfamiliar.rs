//! Error rates of people unlike the training set: on another layout, and on phones in another language.

use super::Report;
use super::keystroke::{format_percent, read_splits};
use crate::input::InputArgs;
use anyhow::Result;
use keyprint::comparator::{Method, Scorer};
use keyprint::encoder::MATCH_THRESHOLD;
use keyprint::evaluation::datasets::{AALTO, KLICKE_DEV};
use keyprint::evaluation::layout::move_to_dvorak;
use keyprint::evaluation::split::Split;
use keyprint::evaluation::verification::run_trials;
use keyprint::metrics::{Trials, compute_global_eer};
use keyprint::row;
use keyprint::table::Table;
use std::path::Path;

/// Maximum FMR of phone typists at the default threshold.
const MAX_PHONE_FMR_PERCENT: f64 = 2.0;

fn create_report(title: &'static str) -> Report {
    Report::new(title, Table::new(["set", "users", "eer", "low", "high", "default_fmr", "default_fnmr"]))
}

/// Adds the error rates of `splits` to `report` as the row `name`, and checks the FMR against `max_fmr_percent`.
fn add_error_rates(report: &mut Report, name: &str, splits: &[Split], max_fmr_percent: f64) -> Result<()> {
    let user_scores = run_trials(&Scorer::shipped(Method::Adaptive)?, splits)?;
    let (eer, rates) = (compute_global_eer(&user_scores)?, Trials::pooled(&user_scores)?.rates_at(MATCH_THRESHOLD.0));
    let mut cells = row![name, user_scores.len()];
    cells.extend([eer.rate, eer.interval.low, eer.interval.high, rates.fmr, rates.fnmr].map(format_percent));
    report.table.push(cells);
    report.at_most(&format!("The default FMR on {name}"), 100.0 * rates.fmr, max_fmr_percent);
    Ok(())
}

pub(super) fn measure_dvorak(data_directory: &Path) -> Result<Report> {
    let mut report = create_report("Real timings with the keys moved to Dvorak's positions (simulated), in percent");
    // The target is an FMR of 1.5%. A higher limit only keeps the measured figure from getting worse.
    for (dataset, max_fmr_percent) in [(AALTO, 3.3), (KLICKE_DEV, 1.5)] {
        let splits = read_splits(data_directory, dataset)?.into_iter();
        let splits: Vec<_> = splits.map(|split| split.transform_strokes(move_to_dvorak)).collect();
        add_error_rates(&mut report, &format!("{}, simulated Dvorak", dataset.name), &splits, max_fmr_percent)?;
    }
    Ok(report)
}

/// Enrols each user on all sessions but the last, which is the probe.
pub(super) fn measure_phones(data_directory: &Path) -> Result<Report> {
    let paths = ["enrol.csv", "probe.csv"].map(|name| data_directory.join("kdua").join(name));
    let mut splits = Vec::new();
    for user in InputArgs::default().read_dataset(&paths)?.users {
        let mut enrolment: Vec<_> = user.strokes_by_session().into_iter().map(<[_]>::to_vec).collect();
        let probes = enrolment.pop().into_iter().collect();
        splits.push(Split { enrolment, probes }.transform_strokes(|stroke| stroke.release = None));
    }
    let mut report = create_report("Phones, intervals only: error rates in percent");
    add_error_rates(&mut report, "KDUA-Mobile", &splits, MAX_PHONE_FMR_PERCENT)?;
    Ok(report)
}
