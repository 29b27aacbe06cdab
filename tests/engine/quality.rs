//! The quality gate on recorded strokes.

use crate::fixture::transform_times;
use keyprint::dataset::simulate::Typist;
use keyprint::keystroke::Stroke;
use keyprint::quality::{QualityIssue, check_sample_quality, is_copied_from};

fn simulate_samples(key_count: usize) -> impl Iterator<Item = Vec<Stroke>> {
    (0..100).map(move |seed| Typist::new(seed).type_keys(key_count, 0))
}

#[test]
fn ordinary_samples_pass_at_every_length() {
    for key_count in [8, 12, 25, 50, 1000] {
        let failure_count = simulate_samples(key_count).filter(|sample| check_sample_quality(sample).is_err()).count();
        assert!(failure_count <= 2, "{failure_count} of 100 samples of {key_count} keys");
    }
}

#[test]
fn a_wrong_unit_or_a_stopped_clock_is_named_at_every_length() {
    let expectations =
        [(1e-3, "wrong-time-unit"), (1e3, "wrong-time-unit"), (0.0, "coarse-clock"), (f64::NAN, "non-finite-time")];
    for sample in [8, 50, 1000].into_iter().flat_map(simulate_samples) {
        for (factor, expected) in expectations {
            let result = check_sample_quality(&transform_times(&sample, |time| time * factor));
            assert_eq!(result.map_err(QualityIssue::code), Err(expected));
        }
    }
}

#[test]
fn a_copy_of_any_length_is_detected_and_new_typing_is_not() {
    let typist = Typist::new(1);
    let enrolment = typist.type_keys(250, 0);
    for key_count in [8, 20, 50, 200] {
        for offset in 0..6 {
            assert!(is_copied_from(&transform_times(&enrolment[offset..][..key_count], |time| time + 5e5), &enrolment));
            assert!(!is_copied_from(&typist.type_keys(key_count, 1 + offset as u64), &enrolment));
        }
    }
}
