//! The tables of the live decision. Each limit is a figure that the documentation promises.

use super::Report;
use super::keystroke::format_percent;
use crate::input::InputArgs;
use anyhow::{Result, ensure};
use keyprint::encoder::Encoder;
use keyprint::evaluation::continuous::{
    Attack, BurstRates, EnrolmentRates, EvaluationSet, FlagRates, Intrusion, Navigation, Poisoning, Takeovers,
    measure_false_match_rates,
};
use keyprint::evaluation::datasets::{AALTO, BB_MAS, KLICKE_DEV, MONACO_FIXED_TEXT, MONACO_FREE_TEXT, PublicDataset};
use keyprint::row;
use keyprint::table::{Cell, Table};
use keyprint::trust::Strictness;
use std::path::Path;

/// Typists with fewer keys have too few left after enrolment.
const MIN_KEYS: usize = 1000;

fn read_evaluation_set(data_directory: &Path, dataset: PublicDataset, min_key_count: usize) -> Result<EvaluationSet> {
    let (test_users, _) =
        dataset.partition_users(InputArgs::default().read_dataset(&[data_directory.join(dataset.path)])?.users);
    let set = EvaluationSet::new(Encoder::shipped()?.into(), &test_users, min_key_count);
    ensure!(set.count_typists() >= 2, "{} has fewer than 2 typists with {min_key_count} keys", dataset.name);
    Ok(set)
}

pub(super) fn measure_takeovers(data_directory: &Path) -> Result<Report> {
    #[rustfmt::skip]
    let columns = [
        "set", "owners", "owner_keys", "false_alarms", "keys_per_false_alarm", "owner_in_match", "owner_in_mismatch",
        "takeovers", "median_keys_to_notice", "noticed_in_200", "eer_enrolled", "eer_adapted",
    ];
    let mut report = Report::new("Continuous use (rates in percent)", Table::new(columns));
    for dataset in [KLICKE_DEV, BB_MAS] {
        let result = Takeovers::measure(&read_evaluation_set(data_directory, dataset, MIN_KEYS)?);
        let keys_per_false_alarm = result.compute_keys_per_false_alarm();
        #[rustfmt::skip]
        report.table.push(row![
            dataset.name, result.owner_count, result.owner_key_count, result.false_alarm_count,
            Cell::fixed(keys_per_false_alarm, 0), format_percent(result.owner_match_rate),
            format_percent(result.owner_mismatch_rate), result.takeover_count,
            Cell::fixed(result.median_detection_keys, 0), format_percent(result.detection_rate),
            result.enrolled_eer.map(format_percent), result.adapted_eer.map(format_percent),
        ]);
        if dataset == KLICKE_DEV {
            report.at_least("The owner's keys for each false alarm", keys_per_false_alarm, 20_000.0);
            report.at_most("The median of keys to notice a takeover", result.median_detection_keys, 34.0);
            report.at_least("The share of takeovers noticed in 200 keys", 100.0 * result.detection_rate, 95.0);
        } else {
            report.at_least(
                "The share of the owner's keys in `match` on BB-MAS",
                100.0 * result.owner_match_rate,
                65.0,
            );
        }
    }
    Ok(report)
}

pub(super) fn measure_false_matches(data_directory: &Path) -> Result<Report> {
    const TARGET_RATES: [f64; 3] = [0.1, 0.01, 0.001];
    let table = Table::new(["set", "false_match_rate", "impostors_who_match"]);
    let mut report = Report::new("Impostors who ever reach `match` in 2,000 keys (percent)", table);
    let targets = TARGET_RATES.into_iter().map(Strictness::new).collect::<Result<Vec<_>, _>>()?;
    // BB-MAS has 348 pairs, so one of them is 0.29%.
    for (dataset, limits) in [(KLICKE_DEV, [10.0, 1.0, 0.1]), (BB_MAS, [10.0, 2.0, 0.3])] {
        let rates = measure_false_match_rates(&read_evaluation_set(data_directory, dataset, MIN_KEYS)?, &targets);
        for ((target_rate, rate), limit) in TARGET_RATES.into_iter().zip(rates).zip(limits) {
            report.table.push(row![dataset.name, target_rate, format_percent(rate)]);
            report.at_most(&format!("The share who match on {} at {target_rate}", dataset.name), 100.0 * rate, limit);
        }
    }
    Ok(report)
}

pub(super) fn measure_bursts(data_directory: &Path) -> Result<Report> {
    /// The largest difference, in points, between one page and a page for each burst.
    const MAX_NAVIGATION_EFFECT: f64 = 2.0;
    let table = Table::new(["outcome", "one_page", "page_per_burst"]);
    let mut report = Report::new("KLiCKe dev in bursts of 10 to 30 keys, after the fourth burst (percent)", table);
    let set = read_evaluation_set(data_directory, KLICKE_DEV, MIN_KEYS)?;
    let results =
        [Navigation::SinglePage, Navigation::AfterEachBurst].map(|navigation| BurstRates::measure(&set, navigation));
    let select_rates = |select: fn(&BurstRates) -> f64| results.each_ref().map(select);
    let rows = [
        ("owners at match", select_rates(|rates| rates.owner_match), 75.0..=100.0),
        ("owners at mismatch", select_rates(|rates| rates.owner_mismatch), 0.0..=1.2),
        ("impostors at mismatch", select_rates(|rates| rates.impostor_mismatch), 85.0..=100.0),
        ("impostors at match", select_rates(|rates| rates.impostor_match), 0.0..=1.0),
        ("still match one burst after a takeover", select_rates(|rates| rates.match_after_takeover), 0.0..=10.0),
        ("enrolled within 350 keys", select_rates(|rates| rates.enrolled), 95.0..=100.0),
    ];
    for (outcome, rates, limits) in rows {
        report.table.push(row![outcome, format_percent(rates[0]), format_percent(rates[1])]);
        for rate in rates {
            report.at_least(&format!("The share of `{outcome}`"), 100.0 * rate, *limits.start());
            report.at_most(&format!("The share of `{outcome}`"), 100.0 * rate, *limits.end());
        }
        let difference = 100.0 * (rates[0] - rates[1]).abs();
        report.at_most(&format!("The effect of navigation on `{outcome}`"), difference, MAX_NAVIGATION_EFFECT);
    }
    Ok(report)
}

pub(super) fn measure_enrolment(data_directory: &Path) -> Result<Report> {
    let table = Table::new(["set", "completed_by_owner", "completed_by_impostor"]);
    let mut report =
        Report::new("Enrolments that are continued ten minutes after their first 100 keys (percent)", table);
    for (dataset, max_impostor_percent) in [(KLICKE_DEV, 5.0), (BB_MAS, 30.0)] {
        let rates = EnrolmentRates::measure(&read_evaluation_set(data_directory, dataset, MIN_KEYS)?);
        let [by_owner, by_impostor] = [rates.completed_by_owner, rates.completed_by_impostor];
        report.table.push(row![dataset.name, format_percent(by_owner), format_percent(by_impostor)]);
        report.at_least(&format!("The share that owners complete on {}", dataset.name), 100.0 * by_owner, 90.0);
        report.at_most(
            &format!("The share that impostors complete on {}", dataset.name),
            100.0 * by_impostor,
            max_impostor_percent,
        );
    }
    Ok(report)
}

pub(super) fn measure_poisoning(data_directory: &Path) -> Result<Report> {
    let columns =
        ["set", "impostor", "types", "pairs", "evidence_before", "evidence_after", "accepted_before", "accepted_after"];
    let mut report = Report::new("An impostor before and after 2,000 keys (accepted in percent)", Table::new(columns));
    for dataset in [KLICKE_DEV, BB_MAS] {
        let set = read_evaluation_set(data_directory, dataset, Poisoning::MIN_KEYS)?;
        for (is_lookalike, impostor, max_gain) in [(false, "anyone", 0.5), (true, "closest lookalike", 3.0)] {
            for (is_alternating, mode) in [(false, "alone"), (true, "in turns")] {
                let result = Poisoning::measure(&set, Intrusion { is_lookalike, is_alternating });
                let mut cells = row![dataset.name, impostor, mode, result.pair_count];
                cells.extend(result.mean_evidence.map(|evidence| Cell::fixed(evidence, 2)));
                cells.extend(result.acceptance_rates.map(format_percent));
                report.table.push(cells);
                let gain = 100.0 * (result.acceptance_rates[1] - result.acceptance_rates[0]);
                report.at_most(
                    &format!("The acceptance gained by {impostor}, {mode}, on {}", dataset.name),
                    gain,
                    max_gain,
                );
            }
        }
    }
    Ok(report)
}

pub(super) fn measure_attacks(data_directory: &Path) -> Result<Report> {
    let columns = ["attack", "attempts", "reach_match", "flagged"];
    let mut report = Report::new("250 keys on a KLiCKe dev owner's profile (percent of attempts)", Table::new(columns));
    let outcomes = Attack::measure_all(&read_evaluation_set(data_directory, KLICKE_DEV, MIN_KEYS)?);
    for ((name, _), outcome) in Attack::ALL.into_iter().zip(outcomes) {
        report.table.push(row![
            name,
            outcome.attempt_count,
            format_percent(outcome.match_rate),
            format_percent(outcome.flag_rate)
        ]);
        report.at_most(&format!("The share of `{name}` that reaches a match"), 100.0 * outcome.match_rate, 2.0);
    }
    Ok(report)
}

pub(super) fn measure_flags(data_directory: &Path) -> Result<Report> {
    let columns =
        ["set", "windows", "machine_regular", "replayed_timing", "coarse_clock", "other_keyboard", "unusual_text"];
    let mut report = Report::new("Flags raised by real people (percent of 50-key windows)", Table::new(columns));
    for dataset in [KLICKE_DEV, BB_MAS, AALTO, MONACO_FREE_TEXT, MONACO_FIXED_TEXT] {
        let result = FlagRates::measure(&read_evaluation_set(data_directory, dataset, 0)?);
        let mut cells = row![dataset.name, result.window_count];
        cells.extend(result.rates.map(format_percent));
        report.table.push(cells);
        // BB-MAS's slow computer evens out intervals, so its traces coincide more often.
        let max_percent = if dataset == BB_MAS { 0.7 } else { 0.5 };
        // Unusual text is no alarm: such keys are only left unscored.
        for (flag, rate) in columns[2..].iter().zip(result.rates).filter(|&(&flag, _)| flag != "unusual_text") {
            report.at_most(&format!("{flag} on {}", dataset.name), 100.0 * rate, max_percent);
        }
    }
    Ok(report)
}
