//! The paper's analysis over users: its table 3, the significance tests and the feature importances.

use super::{Metric, UserResult};
use crate::classifiers::{Classifier, FEATURE_COUNT, FEATURE_NAMES};
use crate::metrics::{Anova, Summary};
use crate::row;
use crate::table::{Cell, Table};

/// Table 3 of de-Marcos et al. (2021), on 100 HMOG users: `(mean, standard deviation)` by classifier and metric.
const PAPER_RESULTS: [[(f64, f64); Metric::ALL.len()]; Classifier::ALL.len()] = [
    [(0.68, 0.06), (0.71, 0.06), (0.76, 0.07), (0.73, 0.06), (0.72, 0.07), (0.59, 0.12)],
    [(0.67, 0.06), (0.70, 0.06), (0.74, 0.07), (0.72, 0.06), (0.71, 0.07), (0.57, 0.12)],
    [(0.71, 0.05), (0.71, 0.06), (0.83, 0.06), (0.76, 0.05), (0.74, 0.07), (0.63, 0.11)],
    [(0.65, 0.06), (0.68, 0.06), (0.74, 0.07), (0.71, 0.06), (0.67, 0.07), (0.48, 0.13)],
    [(0.59, 0.04), (0.60, 0.05), (0.68, 0.15), (0.61, 0.12), (0.60, 0.05), (0.19, 0.06)],
    [(0.64, 0.06), (0.66, 0.07), (0.72, 0.14), (0.72, 0.08), (0.67, 0.08), (0.45, 0.13)],
    [(0.63, 0.05), (0.68, 0.06), (0.66, 0.06), (0.67, 0.06), (0.61, 0.06), (0.41, 0.11)],
];

/// Returns the `(mean, standard deviation)` over users that the paper reports for `classifier` and `metric`.
pub fn get_paper_result(classifier: Classifier, metric: Metric) -> (f64, f64) {
    PAPER_RESULTS[classifier as usize][metric as usize]
}

/// The cross-validation results of several users under one protocol.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassifierComparison {
    /// One result per user.
    pub users: Vec<UserResult>,
}

impl ClassifierComparison {
    /// Returns each user's value of `metric` for `classifier`.
    fn collect_values(&self, classifier: Classifier, metric: Metric) -> Vec<f64> {
        self.users.iter().map(|user| user.results[classifier as usize].metrics[metric as usize]).collect()
    }

    /// Summarises `metric` for `classifier` over users. Returns `None` if there are no users.
    pub fn summarise_metric(&self, classifier: Classifier, metric: Metric) -> Option<Summary> {
        Summary::from_values(&self.collect_values(classifier, metric))
    }

    /// Tests whether the classifiers differ in `metric`, with one observation per user and classifier. Returns `None`
    /// if `metric` does not vary over users.
    pub fn compute_anova(&self, metric: Metric) -> Option<Anova> {
        Anova::from_groups(&Classifier::ALL.map(|classifier| self.collect_values(classifier, metric)))
    }

    /// Returns each feature's mean importance over users, or `None` if `classifier` is not tree-based.
    pub fn compute_mean_importances(&self, classifier: Classifier) -> Option<[f64; FEATURE_COUNT]> {
        let per_user: Vec<_> =
            self.users.iter().filter_map(|user| user.results[classifier as usize].feature_importances).collect();
        let compute_mean = |feature: usize| {
            per_user.iter().map(|importances| importances[feature]).sum::<f64>() / per_user.len() as f64
        };
        (!per_user.is_empty()).then(|| std::array::from_fn(compute_mean))
    }

    /// Returns one row per classifier: every metric's mean over users, then every metric's standard deviation.
    pub fn tabulate_metrics(&self) -> Table {
        let create_columns = |suffix| Metric::ALL.map(|metric| format!("{}{suffix}", metric.code()));
        let mut table =
            Table::new([&["classifier".to_owned()][..], &create_columns(""), &create_columns("_sd")].concat());
        for classifier in Classifier::ALL {
            let summaries = Metric::ALL.map(|metric| self.summarise_metric(classifier, metric));
            let mut row = row![classifier.code()];
            row.extend(summaries.map(|summary| format_optional(summary.map(|summary| summary.mean))));
            row.extend(summaries.map(|summary| format_optional(summary.map(|summary| summary.std_dev))));
            table.push(row);
        }
        table
    }

    /// Returns one row per metric and classifier: the mean, standard deviation and 95% margin of error, and the
    /// values in the paper's table 3.
    pub fn tabulate_against_paper(&self) -> Table {
        let mut table = Table::new(["metric", "classifier", "mean", "sd", "margin_95", "paper_mean", "paper_sd"]);
        for metric in Metric::ALL {
            for classifier in Classifier::ALL {
                let Some(summary) = self.summarise_metric(classifier, metric) else { continue };
                let (paper_mean, paper_std_dev) = get_paper_result(classifier, metric);
                table.push(row![
                    metric.code(),
                    classifier.code(),
                    format_value(summary.mean),
                    format_value(summary.std_dev),
                    format_optional(summary.margin_of_error()),
                    Cell::fixed(paper_mean, 2),
                    Cell::fixed(paper_std_dev, 2),
                ]);
            }
        }
        table
    }

    /// Returns one row of metrics per user and classifier.
    pub fn tabulate_users(&self) -> Table {
        let mut table = Table::new(["user", "classifier"].into_iter().chain(Metric::ALL.map(Metric::code)));
        for user in &self.users {
            for (classifier, result) in Classifier::ALL.iter().zip(&user.results) {
                let mut row = row![user.name.as_str(), classifier.code()];
                row.extend(result.metrics.map(format_value));
                table.push(row);
            }
        }
        table
    }

    /// Returns one row of mean feature importances per tree-based classifier.
    pub fn tabulate_importances(&self) -> Table {
        let mut table = Table::new(["classifier"].into_iter().chain(FEATURE_NAMES));
        for classifier in Classifier::ALL {
            let Some(importances) = self.compute_mean_importances(classifier) else { continue };
            let mut row = row![classifier.code()];
            row.extend(importances.map(format_value));
            table.push(row);
        }
        table
    }

    /// Returns one ANOVA row per metric that varies over users.
    pub fn tabulate_anova(&self) -> Table {
        let mut table = Table::new(["metric", "f", "df_between", "df_within", "p"]);
        for metric in Metric::ALL {
            let Some(Anova { f_statistic, p_value, df_between, df_within, .. }) = self.compute_anova(metric) else {
                continue;
            };
            table.push(row![
                metric.code(),
                Cell::fixed(f_statistic, 2),
                df_between,
                df_within,
                Cell::fixed(p_value, 6)
            ]);
        }
        table
    }

    /// Returns one row of Tukey's test per metric and pair of classifiers.
    pub fn tabulate_tukey(&self) -> Table {
        let mut table = Table::new(["metric", "first", "second", "difference", "low", "high", "p", "differ"]);
        for metric in Metric::ALL {
            for contrast in self.compute_anova(metric).iter().flat_map(Anova::compute_tukey_contrasts) {
                let is_significant = !contrast.interval.contains(0.0);
                table.push(row![
                    metric.code(),
                    Classifier::ALL[contrast.first].code(),
                    Classifier::ALL[contrast.second].code(),
                    format_value(contrast.difference),
                    format_value(contrast.interval.low),
                    format_value(contrast.interval.high),
                    Cell::fixed(contrast.p_value, 6),
                    is_significant,
                ]);
            }
        }
        table
    }

    /// Summarises the bias from temporal leakage: each user's `metric` for `classifier` in `self`, which has shuffled
    /// folds, minus that in `chronological`, which has the same users. Returns `None` if either has no users.
    pub fn compute_leakage_bias(
        &self,
        chronological: &Self,
        classifier: Classifier,
        metric: Metric,
    ) -> Option<Summary> {
        let pairs =
            self.collect_values(classifier, metric).into_iter().zip(chronological.collect_values(classifier, metric));
        Summary::from_values(&pairs.map(|(shuffled, chronological)| shuffled - chronological).collect::<Vec<_>>())
    }

    /// Returns one row per classifier: its accuracy in `self` and in `chronological`, and the
    /// [leakage bias](Self::compute_leakage_bias), whose exported column name is `flattery`.
    pub fn tabulate_leakage_bias(&self, chronological: &Self) -> Table {
        let mut table = Table::new(["classifier", "shuffled_accuracy", "time_accuracy", "flattery", "margin_95"]);
        for classifier in Classifier::ALL {
            let Some(bias) = self.compute_leakage_bias(chronological, classifier, Metric::Accuracy) else { continue };
            let format_accuracy = |comparison: &Self| {
                format_optional(comparison.summarise_metric(classifier, Metric::Accuracy).map(|summary| summary.mean))
            };
            table.push(row![
                classifier.code(),
                format_accuracy(self),
                format_accuracy(chronological),
                format_value(bias.mean),
                format_optional(bias.margin_of_error()),
            ]);
        }
        table
    }
}

fn format_value(value: f64) -> Cell {
    Cell::fixed(value, 4)
}

fn format_optional(value: Option<f64>) -> Cell {
    value.map(format_value).into()
}
