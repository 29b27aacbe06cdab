//! The quality gate before recorded scores, for both methods.

use keyprint::comparator::{
    ComparisonFailure, ComparisonScore, Method, ReplayCheck, Scorer, Verification, verify_recording,
};
use keyprint::dataset::simulate::{Population, Typist};
use keyprint::encoder::Encoder;
use keyprint::encoder::recorded::{Gallery, Probe};
use keyprint::evaluation::multimodal::KeystrokeFeatures;
use keyprint::keystroke::{Key, Stroke};
use keyprint::quality::QualityIssue;
use keyprint::{Distance, Evidence, Millis};
use rand::{Rng, SeedableRng};

/// Changes valid strokes so that they have one quality issue.
pub type Corruption = fn(&[Stroke]) -> Vec<Stroke>;

/// Each timing fault's code, and a corruption that causes it.
pub const TIMING_FAULTS: [(&str, Corruption); 6] = [
    ("wrong-time-unit", |strokes| map_times(strokes, |time| time / 1000.0)),
    ("wrong-time-unit", |strokes| map_times(strokes, |time| time * 1000.0)),
    ("coarse-clock", |strokes| map_times(strokes, |_| 0.0)),
    ("coarse-clock", |strokes| map_times(strokes, |time| (time / 100.0).floor() * 100.0)),
    ("non-finite-time", |strokes| map_times(strokes, |_| f64::NAN)),
    ("release-before-press", |strokes| {
        let swap_times =
            |stroke: &Stroke| Stroke { press: stroke.release.unwrap(), release: Some(stroke.press), ..*stroke };
        strokes.iter().map(swap_times).collect()
    }),
];

/// Each other issue's code, and a corruption that causes it.
pub const SCORED_ISSUES: [(&str, Corruption); 4] = [
    ("unknown-keys", |strokes| replace_text(strokes, "§")),
    ("unusual-text", |strokes| replace_text(strokes, "0123456789")),
    ("unusual-text", |strokes| replace_text(strokes, "trombones ")),
    ("machine-regular", |strokes| {
        let presses = (0..).map(|index| 150.0 * f64::from(index));
        let strokes = strokes.iter().zip(presses);
        strokes.map(|(stroke, press)| Stroke::new(stroke.key, Millis(press), Some(Millis(press + 80.0)))).collect()
    }),
];

fn map_times(strokes: &[Stroke], transform: impl Fn(f64) -> f64) -> Vec<Stroke> {
    let map_time = |time: Millis| Millis(transform(time.0));
    let map_stroke =
        |stroke: &Stroke| Stroke { press: map_time(stroke.press), release: stroke.release.map(map_time), ..*stroke };
    strokes.iter().map(map_stroke).collect()
}

fn replace_text(strokes: &[Stroke], text: &str) -> Vec<Stroke> {
    let keys = text.chars().cycle().map(Key::from_char);
    strokes.iter().zip(keys).map(|(stroke, key)| Stroke { key, ..*stroke }).collect()
}

fn verify_pair(scorer: &Scorer, enrolment: &[&[Stroke]], probe: &[Stroke]) -> Verification<f64> {
    scorer.prepare_pairs(&[enrolment.to_vec()], &[probe]).unwrap().verify(0, 0, ReplayCheck::Always)
}

fn load_scorers() -> [Scorer; 2] {
    Method::ALL.map(|method| Scorer::shipped(method).unwrap())
}

#[test]
fn each_issue_on_either_side_is_reported_and_never_matches() {
    let timing_faults = TIMING_FAULTS.map(|case| (case, false));
    let scored_issues = SCORED_ISSUES.map(|case| (case, true));
    for scorer in load_scorers() {
        for seed in 0..3 {
            let [enrolment, probe] =
                [(255, 0), (100, 1)].map(|(keys, session)| Typist::new(seed).type_keys(keys, session));
            assert_eq!(verify_pair(&scorer, &[&enrolment], &probe).probe_issue, None);
            for ((code, corrupt), expects_score) in timing_faults.into_iter().chain(scored_issues) {
                for [is_enrolment_corrupt, is_probe_corrupt] in [[true, false], [false, true], [true, true]] {
                    let enrolment = if is_enrolment_corrupt { corrupt(&enrolment) } else { enrolment.clone() };
                    let probe = if is_probe_corrupt { corrupt(&probe) } else { probe.clone() };
                    let result = verify_pair(&scorer, &[&enrolment], &probe);
                    let actual =
                        [result.enrolment_issue, result.probe_issue].map(|issue| issue.map(QualityIssue::code));
                    let expected =
                        [is_enrolment_corrupt, is_probe_corrupt].map(|is_corrupt| is_corrupt.then_some(code));
                    assert_eq!(actual, expected);
                    assert_eq!(result.score.is_some(), expects_score, "{code}");
                    assert!(!result.is_match && result.score < Some(scorer.match_threshold()), "{result:?}");
                }
            }
        }
    }
}

#[test]
fn probe_copied_from_its_enrolment_is_reported_and_never_matches() {
    let enrolment = Typist::new(1).type_keys(1000, 0);
    for scorer in load_scorers() {
        for range in [0..1000, 100..150, 333..360] {
            let copy = map_times(&enrolment[range], |time| time + 86_400_000.0);
            let pair_scorer = scorer.prepare_pairs(&[vec![&enrolment]], &[&copy]).unwrap();
            assert_eq!(pair_scorer.verify(0, 0, ReplayCheck::Always).probe_issue, Some(QualityIssue::ReplayedTiming));
            for replay_check in [ReplayCheck::Always, ReplayCheck::IfMatch] {
                let result = pair_scorer.verify(0, 0, replay_check);
                assert!(!result.is_match && result.score.unwrap() < scorer.match_threshold(), "{result:?}");
            }
        }
    }
}

#[test]
fn faulty_samples_of_a_long_enrolment_are_left_out() {
    let [first, second, probe] = [0, 1, 2].map(|session| Typist::new(1).type_keys(200, session));
    for scorer in load_scorers() {
        let expected = verify_pair(&scorer, &[&first], &probe);
        for (code, corrupt) in TIMING_FAULTS {
            let faulty = corrupt(&second[..50]);
            assert_eq!(verify_pair(&scorer, &[&faulty, &first], &probe), expected, "{code}");
            assert_eq!(verify_pair(&scorer, &[&[&first[..], &faulty].concat()], &probe), expected, "{code}");
        }
        for (code, corrupt) in SCORED_ISSUES {
            let result = verify_pair(&scorer, &[&first, &corrupt(&second[..50])], &probe);
            assert_eq!(result.enrolment_issue, None, "{code}");
        }
    }
}

#[test]
fn issue_that_only_shows_across_short_sessions_is_reported() {
    let [enrolment, probe] = [0, 1].map(|session| Typist::new(1).type_keys(250, session));
    let repeated_word = replace_text(&enrolment, "trombones ");
    for scorer in load_scorers() {
        let result = verify_pair(&scorer, &repeated_word.chunks(10).collect::<Vec<_>>(), &probe);
        assert_eq!(result.enrolment_issue, Some(QualityIssue::UnusualText));
    }
}

#[test]
fn missing_score_without_a_timing_fault_has_a_failure() {
    let encoder = Encoder::shipped().unwrap();
    let [enrolment, probe] = [0, 1].map(|session| Typist::new(1).type_keys(250, session));
    let soft_probe: Vec<_> = probe.iter().map(|stroke| Stroke { release: None, ..*stroke }).collect();
    for (enrolment, probe, expected) in [
        (&enrolment[..0], &probe[..], ComparisonFailure::EnrolmentTooShort),
        (&enrolment[..5], &probe[..], ComparisonFailure::EnrolmentTooShort),
        (&enrolment[..], &probe[..0], ComparisonFailure::ProbeTooShort),
        (&enrolment[..], &soft_probe[..], ComparisonFailure::KeyboardMismatch),
    ] {
        let result = verify_recording(&encoder, &[enrolment], probe).unwrap();
        assert_eq!((result.score, result.is_match, result.failure), (None, false, Some(expected)));
    }
}

#[test]
fn gallery_evidence_applies_the_gate() {
    let encoder = Encoder::shipped().unwrap();
    let [enrolment, probe] = [0, 1].map(|session| Typist::new(1).type_keys(250, session));
    let compute_evidence = |enrolment: &[Stroke], probe: &[Stroke]| {
        let probe = Probe::all(&encoder, &[probe]).unwrap().remove(0).unwrap();
        Gallery::enrol(&encoder, &[enrolment]).unwrap().evidence(&probe)
    };
    assert_eq!(compute_evidence(&enrolment, &probe), verify_recording(&encoder, &[&enrolment], &probe).unwrap().score);
    assert!(compute_evidence(&enrolment, &enrolment).unwrap().0 < 0.0);
    for (code, corrupt) in TIMING_FAULTS {
        assert_eq!(compute_evidence(&corrupt(&enrolment), &corrupt(&probe)), None, "{code}");
    }
}

#[test]
fn study_fails_only_if_every_session_has_a_timing_fault() {
    let mut dataset = Population::with_typing_in_all_sessions(2, 2, 60, 1).generate();
    let (_, convert_to_seconds) = TIMING_FAULTS[0];
    for user_index in 0..2 {
        assert!(KeystrokeFeatures::from_dataset(&dataset).is_ok());
        for session in &mut dataset.users[user_index].sessions {
            session.strokes = convert_to_seconds(&session.strokes);
        }
    }
    let message = KeystrokeFeatures::from_dataset(&dataset).err().unwrap().to_string();
    assert!(message.contains("times must be in milliseconds"), "{message}");
}

#[test]
fn limited_scores_preserve_order_and_stay_below_the_threshold() {
    fn check_map<S: ComparisonScore>(mut scores: [S; 2], threshold: S) {
        scores.sort_by(|left, right| left.to_similarity().total_cmp(&right.to_similarity()));
        for limit in [S::limit_below_threshold, S::limit_below_neutral] {
            let [lower, higher] = scores.map(|score| limit(score, threshold).to_similarity());
            assert!(lower < higher && higher < threshold.to_similarity(), "{lower}, {higher}");
        }
    }
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..1000 {
        check_map([(); 2].map(|()| Evidence(rng.random_range(-30.0..30.0))), Evidence(3.4));
        check_map([(); 2].map(|()| Distance(rng.random_range(0.1..5.0))), Distance(0.6));
    }
}
