//! The per-key classifiers against table 3 of de-Marcos et al. (2021), and voting against the encoder.

use super::Report;
use crate::classifiers::{compare_classifiers, evaluate_voting};
use crate::input::InputArgs;
use anyhow::Result;
use keyprint::classifiers::{Classifier, FeatureScaling, TrainingConfig};
use keyprint::evaluation::per_key::{
    ClassifierComparison, FoldStrategy, Metric, PerKeyDataset, Protocol, get_paper_result,
};
use keyprint::row;
use keyprint::table::{Cell, Table};
use std::path::Path;

const USER_COUNT: usize = 30;

fn read_klicke_users(data_directory: &Path) -> Result<PerKeyDataset> {
    let dataset = InputArgs::default().read_dataset(&[data_directory.join("klicke/dev")])?;
    Ok(PerKeyDataset::from_dataset(&dataset, USER_COUNT)?)
}

/// Measures each classifier's accuracy and MCC on the KLiCKe data in `data_directory`.
pub(super) fn measure_classifiers(data_directory: &Path) -> Result<Report> {
    let dataset = read_klicke_users(data_directory)?;
    let run_protocol = |fold_strategy, scaling| {
        let training = TrainingConfig { scaling, ..TrainingConfig::default() };
        compare_classifiers(&dataset, Protocol { fold_strategy, training })
    };
    let shuffled = run_protocol(FoldStrategy::Shuffled, FeatureScaling::Raw);
    let chronological = run_protocol(FoldStrategy::Time, FeatureScaling::Raw);
    let scaled = run_protocol(FoldStrategy::Shuffled, FeatureScaling::Scaled);
    let mut table = Table::new(["classifier", "paper", "accuracy", "time_folds", "scaled", "paper_mcc", "mcc"]);
    for classifier in Classifier::ALL {
        let format_paper_mean = |metric| Cell::fixed(get_paper_result(classifier, metric).0, 2);
        let format_mean = |comparison: &ClassifierComparison, metric| {
            comparison.summarise_metric(classifier, metric).map(|summary| Cell::fixed(summary.mean, 3))
        };
        table.push(row![
            classifier.code(),
            format_paper_mean(Metric::Accuracy),
            format_mean(&shuffled, Metric::Accuracy),
            format_mean(&chronological, Metric::Accuracy),
            format_mean(&scaled, Metric::Accuracy),
            format_paper_mean(Metric::Mcc),
            format_mean(&shuffled, Metric::Mcc),
        ]);
    }
    Ok(Report::new(
        "Per-key classifiers: mean accuracy over the first 30 KLiCKe dev writers; the paper used HMOG",
        table,
    ))
}

/// Measures the error rates of voting by window length on the KLiCKe data in `data_directory`.
pub(super) fn measure_voting(data_directory: &Path) -> Result<Report> {
    let title = "Voting over keys on the first 30 KLiCKe dev writers: mean of FMR and FNMR, in percent";
    Ok(Report::new(title, evaluate_voting(&read_klicke_users(data_directory)?, TrainingConfig::default())?))
}
