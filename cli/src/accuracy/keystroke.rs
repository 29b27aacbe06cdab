//! Keystroke verification on four data sets: five enrolment samples against one probe of up to 50 keys.

use super::Report;
use crate::input::InputArgs;
use anyhow::Result;
use keyprint::comparator::{Method, Scorer};
use keyprint::evaluation::datasets::{AALTO, BB_MAS, KLICKE_DEV, MONACO_FREE_TEXT, PublicDataset};
use keyprint::evaluation::split::Split;
use keyprint::evaluation::verification::{FAILURE_TO_ACQUIRE_SCORE, run_trials};
use keyprint::metrics::{Trials, compute_global_eer, compute_mean_user_eer};
use keyprint::row;
use keyprint::table::{Cell, Table};
use std::path::Path;

/// Maximum FMR at the default threshold on any set.
pub(super) const MAX_FMR_PERCENT: f64 = 2.0;
/// Maximum FNMR at the default threshold on Aalto.
const MAX_AALTO_FNMR_PERCENT: f64 = 20.0;

pub(super) fn format_percent(fraction: f64) -> Cell {
    Cell::fixed(100.0 * fraction, 2)
}

/// Reads `dataset` from `data_directory`, and splits each of its test users by its own rule.
pub(super) fn read_splits(data_directory: &Path, dataset: PublicDataset) -> Result<Vec<Split>> {
    let users = InputArgs::default().read_dataset(&[data_directory.join(dataset.path)])?.users;
    let (test_users, _) = dataset.partition_users(users);
    Ok(dataset.split_rule.split_users(&test_users))
}

/// Cllr in bits, where a trial without a score counts as zero evidence.
fn compute_cllr(trials: &Trials) -> Result<f64> {
    let to_evidence = |scores: &[f64]| {
        scores.iter().map(|&score| if score == FAILURE_TO_ACQUIRE_SCORE { 0.0 } else { score }).collect()
    };
    Ok(Trials::new(to_evidence(trials.genuine()), to_evidence(trials.impostor()))?.cllr())
}

pub(super) fn measure_keystroke(data_directory: &Path) -> Result<Report> {
    let aalto = read_splits(data_directory, AALTO)?;
    let aalto_without_releases =
        aalto.iter().map(|split| split.clone().transform_strokes(|stroke| stroke.release = None)).collect();
    // Each set's name, its splits, and the default encoder's maximum EER on it in percent.
    let sets = [
        (AALTO.name, aalto, 2.4),
        (KLICKE_DEV.name, read_splits(data_directory, KLICKE_DEV)?, 5.5),
        (MONACO_FREE_TEXT.name, read_splits(data_directory, MONACO_FREE_TEXT)?, 7.5),
        ("BB-MAS even users", read_splits(data_directory, BB_MAS)?, 10.5),
        ("Aalto without releases", aalto_without_releases, 8.1),
    ];

    #[rustfmt::skip]
    let table = Table::new([
        "set", "method", "users", "genuine", "impostor", "eer", "low", "high", "eer_per_user", "fnmr_at_1", "fnmr_at_0.1",
        "default_fmr", "default_fnmr", "cllr",
    ]);
    let mut report = Report::new("Keystroke verification: error rates in percent, Cllr in bits", table);
    for method in Method::ALL {
        let scorer = Scorer::shipped(method)?;
        for (name, splits, max_eer_percent) in &sets {
            let user_scores = run_trials(&scorer, splits)?;
            let (eer, trials) = (compute_global_eer(&user_scores)?, Trials::pooled(&user_scores)?);
            let default_rates = trials.rates_at(scorer.match_threshold());
            let mut cells = row![*name, method.name(), user_scores.len(), eer.genuine_count, eer.impostor_count];
            cells.extend([eer.rate, eer.interval.low, eer.interval.high].map(format_percent));
            cells.push(compute_mean_user_eer(&user_scores).map(format_percent).into());
            cells.extend([0.01, 0.001].map(|fmr| format_percent(trials.fnmr_at(fmr).fnmr)));
            cells.extend([default_rates.fmr, default_rates.fnmr].map(format_percent));
            if method == Method::Adaptive {
                cells.push(Cell::fixed(compute_cllr(&trials)?, 3));
                report.at_most(&format!("The EER on {name}"), 100.0 * eer.rate, *max_eer_percent);
                report.at_most(&format!("The default FMR on {name}"), 100.0 * default_rates.fmr, MAX_FMR_PERCENT);
                if *name == AALTO.name {
                    report.at_most("The default FNMR on Aalto", 100.0 * default_rates.fnmr, MAX_AALTO_FNMR_PERCENT);
                }
            }
            report.table.push(cells);
        }
    }
    Ok(report)
}
