//! Error rates, against scikit-learn and SciPy and against populations whose true rates are known.

use approx::assert_abs_diff_eq;
use keyprint::metrics::{Interval, Trials, TrialsError, UserScores, compute_global_eer, compute_mean_user_eer};
use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

#[derive(Deserialize)]
struct Oracle {
    cases: Vec<Case>,
    intervals: Vec<(usize, usize, f64, f64)>,
}

#[derive(Deserialize)]
struct Case {
    genuine: Vec<f64>,
    impostor: Vec<f64>,
    eer: f64,
    det: Vec<[f64; 3]>,
    fnmr_at: Vec<[f64; 2]>,
    cllr: f64,
}

fn load_oracle() -> Oracle {
    serde_json::from_str(include_str!("../oracles/error_rates.json")).unwrap()
}

fn sample_normal(rng: &mut ChaCha8Rng, count: usize, mean: f64) -> Vec<f64> {
    (0..count).map(|_| mean + rng.sample::<f64, _>(rand_distr::StandardNormal)).collect()
}

#[test]
fn eer_det_fnmr_and_cllr_agree_with_scikit_learn_ties_included() {
    for case in load_oracle().cases {
        let trials = Trials::new(case.genuine, case.impostor).unwrap();
        assert_abs_diff_eq!(trials.eer().rate, case.eer, epsilon = 1e-9);
        assert_abs_diff_eq!(trials.cllr(), case.cllr, epsilon = 1e-9);
        let det: Vec<_> = trials.det().map(|rates| [rates.threshold, rates.fmr, rates.fnmr]).collect();
        assert_abs_diff_eq!(det[..det.len() - 1].as_flattened(), case.det.as_flattened(), epsilon = 1e-9);
        for [fmr, fnmr] in case.fnmr_at {
            assert_abs_diff_eq!(trials.fnmr_at(fmr).fnmr, fnmr, epsilon = 1e-9);
        }
    }
}

#[test]
fn proportion_intervals_agree_with_scipy() {
    for (error_count, trial_count, low, high) in load_oracle().intervals {
        let interval = Interval::from_proportion(error_count as f64 / trial_count as f64, trial_count);
        assert_abs_diff_eq!([interval.low, interval.high][..], [low, high][..], epsilon = 1e-9);
    }
}

#[test]
fn all_equal_scores_give_fifty_percent() {
    let eer = Trials::new(vec![3.0; 4], vec![3.0; 90]).unwrap().eer();
    assert_eq!((eer.rate, eer.genuine_count, eer.impostor_count), (0.5, 4, 90));
}

#[test]
fn empty_class_or_nan_score_is_an_error() {
    assert_eq!(Trials::new(vec![], vec![1.0]), Err(TrialsError::NoGenuine));
    assert_eq!(Trials::new(vec![1.0], vec![]), Err(TrialsError::NoImpostor));
    assert_eq!(Trials::new(vec![1.0], vec![f64::NAN]), Err(TrialsError::NotANumber));
}

#[test]
fn eer_from_five_genuine_scores_is_biased_low_but_its_interval_covers_the_true_rate() {
    // Unit-variance normal distributions whose means differ by `mean_difference` have an EER of 3.3%.
    let (true_eer, mean_difference) = (0.033, 2.0 * 1.838_4);
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut sample_eer =
        |_| Trials::new(sample_normal(&mut rng, 5, mean_difference), sample_normal(&mut rng, 300, 0.0)).unwrap().eer();
    let eers: Vec<_> = (0..1000).map(&mut sample_eer).collect();
    assert!(eers.iter().map(|eer| eer.rate).sum::<f64>() / 1000.0 < 0.9 * true_eer);
    assert!(eers.iter().filter(|eer| eer.interval.contains(true_eer)).count() >= 950);
}

#[test]
fn between_user_variance_widens_the_bootstrap_interval() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let mut sample_user = |user_index: usize| UserScores {
        genuine: sample_normal(&mut rng, 500, if user_index < 4 { 0.0 } else { 4.0 }),
        impostor: sample_normal(&mut rng, 500, 0.0),
    };
    let users: Vec<_> = (0..16).map(&mut sample_user).collect();
    let (over_users, over_trials) = (compute_global_eer(&users).unwrap(), Trials::pooled(&users).unwrap().eer());
    let compute_width = |interval: Interval| interval.high - interval.low;
    assert_eq!(over_users.rate, over_trials.rate);
    assert!(compute_width(over_users.interval) > 5.0 * compute_width(over_trials.interval));
    // Four users at 50% and twelve at 2.3%.
    assert_abs_diff_eq!(compute_mean_user_eer(&users).unwrap(), 0.142, epsilon = 0.01);
}

fn generate_tied_scores() -> impl Strategy<Value = Vec<f64>> {
    let score = prop_oneof![9 => (-4..4).prop_map(f64::from), 1 => Just(f64::NEG_INFINITY)];
    prop::collection::vec(score, 1..30)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn fnmr_at_never_exceeds_the_max_fmr(a in generate_tied_scores(), b in generate_tied_scores(), fmr in 0.0..1.0) {
        let trials = Trials::new(a, b).unwrap();
        let rates = trials.fnmr_at(fmr);
        prop_assert!(rates.fmr <= fmr);
        prop_assert_eq!(trials.rates_at(rates.threshold), rates);
    }

    #[test]
    fn swapping_the_classes_mirrors_the_eer(a in generate_tied_scores(), b in generate_tied_scores()) {
        let [original, swapped] = [(a.clone(), b.clone()), (b, a)].map(|(a, b)| Trials::new(a, b).unwrap().eer());
        prop_assert!((original.rate + swapped.rate - 1.0).abs() < 1e-12);
        prop_assert!(original.interval.contains(original.rate));
    }
}
