//! The per-key study's protocols, on simulated typists.

use keyprint::Millis;
use keyprint::classifiers::{Classifier, TrainingConfig, extract_key_rows};
use keyprint::dataset::Dataset;
use keyprint::dataset::simulate::{Population, Typist};
use keyprint::encoder::Encoder;
use keyprint::evaluation::per_key::{
    ClassifierComparison, FoldStrategy, MAX_KEYS_PER_USER, Metric, PerKeyDataset, Protocol, TooFewUsersError,
    VotingTrials,
};
use keyprint::keystroke::InputKind;

fn simulate_users(user_count: usize, key_count: usize) -> Dataset {
    Population::with_typing_in_all_sessions(user_count, 1, key_count, 3).generate()
}

fn extract_all_users(dataset: &Dataset) -> PerKeyDataset {
    PerKeyDataset::from_dataset(dataset, usize::MAX).unwrap()
}

fn compare_classifiers(dataset: &Dataset, fold_strategy: FoldStrategy) -> ClassifierComparison {
    let dataset = extract_all_users(dataset);
    let protocol = Protocol { fold_strategy, ..Protocol::default() };
    let cross_validate = |owner_index| dataset.create_cross_validation(owner_index, protocol).finish();
    ClassifierComparison { users: (0..dataset.user_count()).map(cross_validate).collect() }
}

fn compute_mean_accuracy(comparison: &ClassifierComparison, classifier: Classifier) -> f64 {
    comparison.summarise_metric(classifier, Metric::Accuracy).unwrap().mean
}

#[test]
fn accuracy_is_above_chance_for_distinct_typists_and_at_chance_for_identical_ones() {
    let distinct = compare_classifiers(&simulate_users(5, 600), FoldStrategy::Shuffled);
    assert!(compute_mean_accuracy(&distinct, Classifier::GradientBoosting) > 0.58);
    let identical_typists =
        Population { likeness: 1.0, ..Population::with_typing_in_all_sessions(5, 30, 10, 3) }.generate();
    let identical = compare_classifiers(&identical_typists, FoldStrategy::Time);
    for classifier in Classifier::ALL {
        assert!((compute_mean_accuracy(&identical, classifier) - 0.5).abs() < 0.06, "{classifier:?}");
    }
}

#[test]
fn folds_are_balanced_when_the_owner_has_more_rows_than_all_impostors() {
    let mut dataset = simulate_users(3, 400);
    dataset.users[1..].iter_mut().for_each(|user| user.sessions[0].strokes.truncate(60));
    let table = extract_all_users(&dataset).tabulate_rows(Protocol::default());
    let mut imbalances = std::collections::BTreeMap::new();
    for row in &table.rows {
        let (user, fold, is_genuine) = (row[0].to_string(), row[1].to_string(), row[7] == true.into());
        *imbalances.entry((user, fold)).or_insert(0) += if is_genuine { 1 } else { -1 };
    }
    assert_eq!(imbalances.into_values().collect::<Vec<_>>(), [0; 15]);
}

#[test]
fn shuffled_folds_overestimate_accuracy_under_temporal_drift() {
    let mut dataset = Population { likeness: 1.0, ..Population::with_typing_in_all_sessions(2, 1, 300, 3) }.generate();
    for (user_index, user) in dataset.users.iter_mut().enumerate() {
        for (index, stroke) in user.sessions[0].strokes.iter_mut().enumerate() {
            stroke.release = Some(stroke.press + Millis((40 + 20 * (2 * (index / 60) + user_index)) as f64));
        }
    }
    let shuffled = compare_classifiers(&dataset, FoldStrategy::Shuffled);
    let chronological = compare_classifiers(&dataset, FoldStrategy::Time);
    assert!(shuffled.compute_leakage_bias(&chronological, Classifier::Cart, Metric::Accuracy).unwrap().mean > 0.3);
}

#[test]
fn roc_curve_spans_the_unit_square_and_its_area_approximates_the_auc() {
    for result in &compare_classifiers(&simulate_users(2, 300), FoldStrategy::Shuffled).users[0].results[..4] {
        assert_eq!((result.roc[0], *result.roc.last().unwrap()), ((0.0, 0.0), (1.0, 1.0)));
        let segments = result.roc.windows(2);
        let area: f64 =
            segments.map(|segment| (segment[1].0 - segment[0].0) * segment[0].1.midpoint(segment[1].1)).sum();
        assert!((area - result.metrics[Metric::Auc as usize]).abs() < 0.02);
    }
}

#[test]
fn excluded_and_truncated_users_are_counted() {
    let mut dataset = simulate_users(3, MAX_KEYS_PER_USER + 500);
    dataset.users[0].sessions[0].strokes.truncate(5);
    let selection = PerKeyDataset::from_dataset(&dataset, 2).unwrap();
    assert_eq!((selection.user_count(), selection.excluded_user_count(), selection.truncated_user_count()), (2, 1, 2));
    dataset.users.pop();
    assert_eq!(PerKeyDataset::from_dataset(&dataset, 2).unwrap_err(), TooFewUsersError { user_count: 1 });
}

#[test]
fn longer_windows_lower_the_error_rate_by_less_than_independence_predicts() {
    let (dataset, encoder) = (extract_all_users(&simulate_users(8, 600)), Encoder::shipped().unwrap());
    let mut trials = VotingTrials::default();
    for owner_index in 0..dataset.user_count() {
        trials.merge(dataset.evaluate_voting(owner_index, TrainingConfig::default(), &encoder).unwrap());
    }
    let error_rates = trials.compute_error_rates();
    let find_rates = |window_keys| *error_rates.iter().find(|rates| rates.window_keys == window_keys).unwrap();
    let [one_key, four_keys, fifty_keys] = [1, 4, 50].map(find_rates);
    assert!((one_key.majority - one_key.majority_if_independent).abs() < 1e-9);
    assert!((one_key.majority - one_key.consecutive).abs() < 1e-9);
    assert!(fifty_keys.majority < one_key.majority && fifty_keys.majority > fifty_keys.majority_if_independent);
    assert!(four_keys.consecutive > four_keys.consecutive_if_independent);
    assert!(one_key.encoder_eer.is_none() && fifty_keys.encoder_eer.unwrap() < one_key.trust_eer);
}

#[test]
fn soft_keyboard_ensemble_does_not_accept_an_impostor_for_missing_hold_latencies() {
    let simulate_soft_keyboard_rows = |seed| {
        let mut strokes = Typist::new(seed).type_keys(400, 1);
        strokes.iter_mut().for_each(|stroke| stroke.release = None);
        extract_key_rows(&strokes).collect::<Vec<_>>()
    };
    let background = extract_all_users(&simulate_users(8, 200));
    let ensemble = background.train_ensemble(&simulate_soft_keyboard_rows(90), InputKind::Soft).unwrap();
    let votes = ensemble.predict(&simulate_soft_keyboard_rows(91));
    let accepted_count = votes.iter().filter(|vote| vote.is_accepted()).count();
    assert!(accepted_count < 300, "{accepted_count} of 400 impostor keys were accepted");
}
