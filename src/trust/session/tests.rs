//! The session state machine on scripted scores.

use super::*;
use proptest::prelude::*;

const OWNER_SCORE: f64 = 5.0;
const IMPOSTOR_SCORE: f64 = -4.0;
const SECOND: f64 = 1000.0;

/// Adds `key_count` keys of uninterrupted typing whose probes all have `score`.
fn type_keys(session: &mut Session, score: f64, key_count: usize) {
    for _ in 0..key_count / HOP_KEYS {
        session.record_key();
        session.add_score(Evidence(score), ProbeSpan::Sliding);
    }
}

/// Adds a burst of 20 keys with `score`, after `pause` milliseconds.
fn type_burst(session: &mut Session, pause: f64, score: f64) {
    session.advance_time(Millis(pause));
    session.record_key();
    session.add_score(Evidence(score / 2.0), ProbeSpan::First);
    for key_count in (10..=20).step_by(2) {
        session.add_score(Evidence(score), ProbeSpan::Growing { key_count });
    }
}

fn create_session(score: f64, expected_state: State) -> Session {
    let mut session = Session::default();
    type_keys(&mut session, score, 100);
    assert_eq!(session.state(), expected_state);
    session
}

#[test]
fn no_score_makes_a_match_on_fewer_than_40_keys() {
    let mut session = Session::default();
    type_keys(&mut session, 100.0, 35);
    assert_eq!(session.state(), State::Undecided);
    type_keys(&mut session, 100.0, 5);
    assert_eq!(session.state(), State::Match);
}

#[test]
fn a_long_history_does_not_delay_an_alarm() {
    let mut session = create_session(OWNER_SCORE, State::Match);
    type_keys(&mut session, OWNER_SCORE, 100_000);
    type_keys(&mut session, IMPOSTOR_SCORE, 35);
    assert_eq!(session.state(), State::Mismatch);
}

#[test]
fn a_slightly_positive_score_never_adds_up_to_a_match() {
    let mut session = Session::default();
    for _ in 0..20_000 {
        type_keys(&mut session, 2.8, 5);
        assert_eq!(session.state(), State::Undecided);
    }
}

#[test]
fn slightly_positive_bursts_never_add_up_to_a_match() {
    let mut session = Session::default();
    for _ in 0..1000 {
        type_burst(&mut session, 10.0 * SECOND, 1.2);
        assert_eq!(session.state(), State::Undecided);
    }
}

#[test]
fn uninterrupted_typing_repays_the_drift_that_its_opening_was_spared() {
    let mut session = Session::default();
    type_burst(&mut session, 0.0, 3.0);
    let opening_evidence = session.compute_evidence();
    type_keys(&mut session, 3.0, 25);
    assert!(opening_evidence.0 > 2.5 && session.compute_evidence().0 < 1.5, "{session:?}");
}

#[test]
fn scores_of_zero_do_not_keep_a_match() {
    let mut session = create_session(OWNER_SCORE, State::Match);
    (0..8).for_each(|_| type_burst(&mut session, MIN_PAUSE.0, 0.0));
    assert_eq!(session.state(), State::Undecided);
}

#[test]
fn a_deferred_match_starts_only_afterwards() {
    let mut session = Session::default();
    type_keys(&mut session, 100.0, 35);
    session.defer_match(2);
    type_keys(&mut session, 100.0, 5);
    assert_eq!(session.state(), State::Undecided);
    type_keys(&mut session, 100.0, 5);
    assert_eq!(session.state(), State::Match);
}

#[test]
fn a_growing_probe_replaces_the_score_of_the_one_that_it_contains() {
    let [mut replaced, mut direct] = [Session::default(), Session::default()];
    replaced.add_score(Evidence(-4.0), ProbeSpan::First);
    direct.add_score(Evidence(-1.0), ProbeSpan::First);
    for session in [&mut replaced, &mut direct] {
        session.add_score(Evidence(2.0), ProbeSpan::Growing { key_count: 10 });
    }
    assert_eq!(replaced.compute_evidence(), direct.compute_evidence());
}

#[test]
fn bursts_add_up_across_pauses() {
    for (score, expected) in [(3.0, State::Match), (-2.0, State::Mismatch)] {
        let mut session = Session::default();
        (0..4).for_each(|_| type_burst(&mut session, 90.0 * SECOND, score));
        assert_eq!(session.state(), expected);
    }
}

#[test]
fn evidence_before_a_pause_weakens_with_its_length() {
    let evidence = [10.0, 100.0, 1000.0, 100_000.0].map(|seconds| {
        let mut session = create_session(OWNER_SCORE, State::Match);
        type_burst(&mut session, seconds * SECOND, 1.0);
        session.compute_evidence()
    });
    assert!(evidence.is_sorted_by(|shorter, longer| shorter > longer), "{evidence:?}");
}

#[test]
fn a_match_expires_within_a_minute_even_while_unscored_keys_arrive() {
    let mut session = create_session(OWNER_SCORE, State::Match);
    for _ in 0..11 {
        session.advance_time(Millis(5.0 * SECOND));
        session.record_key();
    }
    assert!(session.state() == State::Undecided && session.is_idle());
    assert_eq!(session.compute_evidence(), Evidence(0.0));
}

#[test]
fn many_short_waits_have_the_effect_of_one_long_one() {
    let mut once = create_session(OWNER_SCORE, State::Match);
    let mut often = once.clone();
    once.advance_time(Millis(40.0 * SECOND));
    (0..400).for_each(|_| often.advance_time(Millis(100.0)));
    approx::assert_relative_eq!(once.compute_evidence().0, often.compute_evidence().0, epsilon = 1e-9);
}

#[test]
fn a_mismatch_ends_through_a_second_factor_or_the_owners_typing() {
    let mut vouched = create_session(IMPOSTOR_SCORE, State::Mismatch);
    let mut returned = vouched.clone();
    vouched.vouch();
    type_keys(&mut returned, OWNER_SCORE, 125);
    assert_eq!([vouched.state(), returned.state()], [State::Undecided, State::Match]);
}

#[test]
fn a_stricter_target_does_not_inherit_a_match() {
    for (false_match_rate, expected) in [(0.1, State::Match), (0.001, State::Undecided)] {
        let mut session = create_session(OWNER_SCORE, State::Match);
        session.set_strictness(Strictness::new(false_match_rate).unwrap());
        assert_eq!(session.state(), expected);
    }
}

#[test]
fn context_can_end_a_match_and_never_make_one() {
    let mut matched = create_session(OWNER_SCORE, State::Match);
    matched.set_context_evidence(Some(Evidence(-3.5)));
    let mut undecided = Session::default();
    undecided.set_context_evidence(Some(Evidence(50.0)));
    type_keys(&mut undecided, 2.0, 500);
    assert_eq!([matched.state(), undecided.state()], [State::Undecided; 2]);
}

/// Every input but `vouch()`.
#[derive(Clone, Debug)]
enum Input {
    Keys { score: f64, key_count: usize },
    Burst { pause: f64, score: f64 },
    SuspectProbe { score: f64 },
    UnscoredProbe,
    Wait { duration: f64 },
    Withdrawal,
    Context { evidence: f64 },
    Navigation,
}

fn generate_inputs(max_score: f64) -> impl Strategy<Value = Vec<Input>> {
    let score = -12.0..max_score;
    let input = prop_oneof![
        (score.clone(), 5..200_usize).prop_map(|(score, key_count)| Input::Keys { score, key_count }),
        (8e3..1e6, score).prop_map(|(pause, score)| Input::Burst { pause, score }),
        (-12.0..50.0).prop_map(|score| Input::SuspectProbe { score }),
        Just(Input::UnscoredProbe),
        (0.0..9.0).prop_map(|exponent| Input::Wait { duration: 10_f64.powf(exponent) }),
        Just(Input::Withdrawal),
        (-4.0..4.0).prop_map(|evidence| Input::Context { evidence }),
        Just(Input::Navigation),
    ];
    prop::collection::vec(input, 1..60)
}

fn apply_input(session: &mut Session, input: &Input) {
    match *input {
        Input::Keys { score, key_count } => type_keys(session, score, key_count),
        Input::Burst { pause, score } => type_burst(session, pause, score),
        Input::SuspectProbe { score } => session.add_suspect_score(Evidence(score), ProbeSpan::Sliding),
        Input::UnscoredProbe => session.skip_probe(ProbeSpan::Sliding),
        Input::Wait { duration } => session.advance_time(Millis(duration)),
        Input::Withdrawal => session.withdraw_match(),
        Input::Context { evidence } => session.set_context_evidence(Some(Evidence(evidence))),
        Input::Navigation => *session = postcard::from_bytes(&postcard::to_allocvec(session).unwrap()).unwrap(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn without_matching_scores_a_mismatch_never_ends(inputs in generate_inputs(0.1)) {
        let mut session = create_session(IMPOSTOR_SCORE, State::Mismatch);
        for input in &inputs {
            apply_input(&mut session, input);
            prop_assert!(session.state() == State::Mismatch && session.compute_evidence().0 < 0.0);
        }
    }

    #[test]
    fn only_a_scored_probe_starts_a_match_and_a_minute_ends_it(inputs in generate_inputs(12.0)) {
        let mut session = Session::default();
        for input in &inputs {
            let was_match = session.state() == State::Match;
            apply_input(&mut session, input);
            let may_match = match *input {
                Input::Keys { .. } | Input::Burst { .. } => true,
                Input::SuspectProbe { .. } | Input::Withdrawal => false,
                Input::Wait { duration } => was_match && duration < 55.0 * SECOND,
                Input::UnscoredProbe | Input::Context { .. } | Input::Navigation => was_match,
            };
            prop_assert!(may_match || session.state() != State::Match);
            prop_assert!(session.compute_evidence().0.is_finite());
        }
    }
}
