//! The enrolment state machine on scripted scores.

use super::*;
use proptest::prelude::*;

const MINUTE: f64 = 60_000.0;
const SAME_TYPIST: Evidence = Evidence(5.0);

fn start_first_enrolment() -> Enrolment {
    let mut enrolment = Enrolment::default();
    enrolment.start_first(0);
    enrolment.record_progress(100);
    enrolment
}

fn process_last_sample(enrolment: &mut Enrolment, second_split_score: f64) -> SampleOutcome {
    enrolment.process_sample(&[SAME_TYPIST, Evidence(second_split_score), SAME_TYPIST, SAME_TYPIST])
}

#[test]
fn the_fifth_consistent_sample_completes_enrolment_and_ends_the_permission() {
    let mut enrolment = start_first_enrolment();
    for earlier_count in 0..4 {
        assert_eq!(enrolment.process_sample(&vec![SAME_TYPIST; earlier_count]), SampleOutcome::Accepted);
    }
    assert_eq!(enrolment.process_sample(&[SAME_TYPIST; 4]), SampleOutcome::Completed);
    assert_eq!(enrolment, Enrolment::default());
}

#[test]
fn a_change_of_typist_stops_enrolment_and_keeps_the_samples_before_it() {
    let mut enrolment = start_first_enrolment();
    assert_eq!(process_last_sample(&mut enrolment, -6.0), SampleOutcome::Rejected { retained_count: 2 });
    assert_eq!((enrolment.phase(), enrolment.reason()), (Phase::Inactive, Some(Reason::InconsistentEnrolment)));
}

#[test]
fn a_doubtful_split_passes_only_an_uninterrupted_first_enrolment() {
    let mut interrupted = start_first_enrolment();
    interrupted.record_key(Millis(10.0 * MINUTE));
    let mut resumed = Enrolment::default();
    resumed.start_first(2);
    let mut keyboard = Enrolment::default();
    keyboard.start_adding_keyboard();

    assert_eq!(process_last_sample(&mut start_first_enrolment(), -1.0), SampleOutcome::Completed);
    for (mut enrolment, retained_count) in [(interrupted, 2), (resumed, 2), (keyboard, 0)] {
        assert_eq!(process_last_sample(&mut enrolment, -1.0), SampleOutcome::Rejected { retained_count });
    }
}

#[test]
fn samples_that_are_still_contradicted_an_hour_later_are_discarded() {
    let mut enrolment = start_first_enrolment();
    for (minutes, retained_count) in [(0.0, 2), (30.0, 2), (31.0, 0)] {
        enrolment.advance_time(Millis(minutes * MINUTE));
        enrolment.start_first(2);
        assert_eq!(process_last_sample(&mut enrolment, -6.0), SampleOutcome::Rejected { retained_count });
    }
}

#[test]
fn a_sample_of_another_kind_of_keyboard_is_skipped_with_a_reason() {
    let mut enrolment = start_first_enrolment();
    assert_eq!(enrolment.process_incomparable_sample(2), SampleOutcome::Rejected { retained_count: 2 });
    assert_eq!((enrolment.phase(), enrolment.reason()), (Phase::First, Some(Reason::OtherKeyboard)));
}

#[test]
fn each_permission_expires_after_its_own_timeout_and_keeps_the_progress() {
    let mut keyboard = Enrolment::default();
    keyboard.start_adding_keyboard();
    for (mut enrolment, timeout) in [(start_first_enrolment(), 15.0 * MINUTE), (keyboard, MINUTE)] {
        let progress = enrolment.progress_key_count();
        enrolment.advance_time(Millis(timeout - 1.0));
        enrolment.record_key(Millis(timeout - 1.0));
        enrolment.advance_time(Millis(timeout - 1.0));
        assert!(enrolment.is_active());
        enrolment.advance_time(Millis(1.0));
        assert_eq!((enrolment.is_active(), enrolment.reason()), (false, Some(Reason::EnrolmentExpired)));
        assert_eq!(enrolment.progress_key_count(), progress);
    }
}

#[derive(Clone, Debug)]
enum Input {
    Enrol,
    Cancel,
    Wait { duration: f64 },
    Key { gap: f64 },
    Sample { typist: u8 },
}

fn generate_input() -> impl Strategy<Value = Input> {
    prop_oneof![
        3 => Just(Input::Enrol),
        1 => Just(Input::Cancel),
        1 => (0.0..40.0 * MINUTE).prop_map(|duration| Input::Wait { duration }),
        1 => (0.0..10.0 * MINUTE).prop_map(|gap| Input::Key { gap }),
        8 => (0..2_u8).prop_map(|typist| Input::Sample { typist }),
    ]
}

/// A split scores low if no typist is on both sides of it, or if the new sample differs from all earlier ones.
fn script_split_scores(typists: &[u8]) -> Vec<Evidence> {
    let score_split = |index: usize| {
        let (earlier, later) = typists.split_at(index);
        if later.iter().any(|typist| earlier.contains(typist)) { SAME_TYPIST } else { Evidence(-6.0) }
    };
    (1..typists.len()).map(score_split).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_gallery_completes_with_one_typist_and_nothing_is_dropped_without_a_reason(
        inputs in prop::collection::vec(generate_input(), 1..80),
    ) {
        let (mut enrolment, mut typists) = (Enrolment::default(), Vec::new());
        for input in inputs {
            match input {
                Input::Enrol => enrolment.start_first(typists.len()),
                Input::Cancel => enrolment.cancel(),
                Input::Wait { duration } => enrolment.advance_time(Millis(duration)),
                Input::Key { gap } => enrolment.record_key(Millis(gap)),
                Input::Sample { .. } if !enrolment.is_active() => {}
                Input::Sample { typist } => {
                    typists.push(typist);
                    match enrolment.process_sample(&script_split_scores(&typists)) {
                        SampleOutcome::Accepted => prop_assert!(typists.len() < ENROLMENT_SAMPLES),
                        SampleOutcome::Completed => {
                            prop_assert_eq!(&typists, &vec![typist; ENROLMENT_SAMPLES]);
                            prop_assert!(!enrolment.is_active());
                            typists.clear();
                        }
                        SampleOutcome::Rejected { retained_count } => {
                            prop_assert!(!enrolment.is_active() && enrolment.reason().is_some());
                            typists.truncate(retained_count);
                        }
                    }
                }
            }
        }
    }
}
