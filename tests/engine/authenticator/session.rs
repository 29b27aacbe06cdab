//! Verdicts over time, pages and pauses.

use crate::fixture::*;
use keyprint::context::HostEvent;
use keyprint::dataset::simulate::Typist;
use keyprint::keystroke::InputKind;
use keyprint::trust::{Authenticator, Reason, State, Strictness, Update};

/// Simulated typists resemble each other more than real ones do. `./x accuracy continuous` has the rates for real ones.
#[test]
fn unselected_simulated_typists_are_told_apart_more_often_than_confused() {
    let (mut match_count, mut detection_count, mut false_match_count) = (0, 0, 0);
    for seed in 0..20 {
        let mut fixture = AuthenticatorFixture::new_enrolling();
        match_count += usize::from(fixture.type_keys(&Typist::new(seed).type_keys(500, 0)).contains(&State::Match));
        let impostor_strokes = Typist::new(seed + 1).type_keys(200, 1);
        false_match_count +=
            usize::from(fixture.open_new_session().type_keys(&impostor_strokes).contains(&State::Match));
        detection_count += usize::from(fixture.type_keys(&impostor_strokes).contains(&State::Mismatch));
    }
    assert!(match_count >= 8 && detection_count >= 13, "{match_count} and {detection_count} of 20");
    assert!(false_match_count <= 2, "{false_match_count} of 20");
}

#[test]
fn a_navigation_changes_nothing_in_the_assessment_but_the_key_count() {
    for mut fixture in [AuthenticatorFixture::new_matched(), AuthenticatorFixture::new_mismatched()] {
        let mut expected = fixture.authenticator.assessment();
        expected.keys = 0;
        fixture.navigate();
        assert_eq!(fixture.authenticator.assessment(), expected);
    }
}

#[test]
fn a_takeover_is_detected_at_25_keys_a_page_and_the_owner_ends_the_mismatch_by_typing() {
    let mut fixture = AuthenticatorFixture::new_matched();
    assert!(fixture.type_across_pages(&simulate_impostor(125, 1), 25).ends_with(&[State::Mismatch]));
    let states = fixture.type_across_pages(&simulate_owner(300, 2), 25);
    assert_eq!(states.iter().find(|&&state| state != State::Mismatch), Some(&State::Match));
}

#[test]
fn a_mismatch_outlasts_time_navigation_sign_out_and_another_kind_of_keyboard() {
    let mut fixture = AuthenticatorFixture::new_mismatched();
    fixture.wait(365.0 * 24.0 * 60.0 * MINUTE);
    fixture.authenticator.end_session();
    fixture.type_across_pages(&shorten_holds(simulate_owner(100, 2)), 50);
    assert!(fixture.get_state() == State::Mismatch && fixture.authenticator.assessment().risk > 0.9);
    fixture.authenticator.vouch();
    fixture.navigate();
    assert_eq!(fixture.get_state(), State::Undecided);
}

#[test]
fn end_session_drops_the_evidence_for_the_owner() {
    let mut fixture = AuthenticatorFixture::new_matched();
    fixture.authenticator.end_session();
    assert_eq!((fixture.get_state(), fixture.authenticator.assessment().risk), (State::Undecided, 0.5));
    assert!(!fixture.type_keys(&simulate_owner(35, 2)).contains(&State::Match));
}

#[test]
fn a_match_expires_within_a_minute_on_the_hosts_clock_or_on_the_events() {
    let mut reported = AuthenticatorFixture::new_matched();
    reported.wait(55.0 * SECOND);
    let mut unreported = AuthenticatorFixture::new_matched();
    let strokes = simulate_owner(2, 2);
    unreported.type_keys(&[strokes[0], transform_times(&strokes, |time| time + MINUTE)[1]]);
    for fixture in [reported, unreported] {
        assert!(fixture.get_state() == State::Undecided && fixture.has_reason(Reason::Idle));
        assert_eq!(fixture.authenticator.assessment().risk, 0.5);
    }
}

#[test]
fn no_probe_spans_a_pause() {
    let mut fixture = AuthenticatorFixture::new_matched();
    fixture.wait(15.0 * SECOND);
    let evidence = fixture.authenticator.assessment().evidence;
    fixture.type_keys(&simulate_impostor(7, 1));
    approx::assert_abs_diff_eq!(fixture.authenticator.assessment().evidence.0, evidence.0, epsilon = 0.5);
    assert!(!fixture.type_keys(&simulate_impostor(23, 2)).ends_with(&[State::Match]));
}

#[test]
fn samples_do_not_overlap_and_score_as_the_encoder_does() {
    let mut fixture = AuthenticatorFixture::new_enrolled().open_new_session();
    let strokes = simulate_impostor(170, 1);
    fixture.type_keys(&strokes);
    let scores = fixture.updates.iter().filter_map(|update| match update {
        Update::Sample(sample) => sample.evidence,
        _ => None,
    });
    let template = ENCODER.template(&embed_samples(&simulate_owner(250, 0)), InputKind::Physical).unwrap();
    let expected: Vec<_> = embed_samples(&strokes[..150]).iter().map(|sample| template.evidence(sample).0).collect();
    approx::assert_abs_diff_eq!(scores.map(|score| score.0).collect::<Vec<_>>()[..], expected[..], epsilon = 1e-4);
}

#[test]
fn a_stricter_target_needs_more_keys_and_an_unsupported_one_is_refused() {
    let profile = AuthenticatorFixture::new_enrolled().authenticator.profile().clone();
    let key_counts = [0.1, 0.01, 0.0001].map(|rate| {
        let authenticator = Authenticator::new(ENCODER.clone(), profile.clone(), Strictness::new(rate).unwrap());
        count_keys_until(
            &AuthenticatorFixture::from_authenticator(authenticator).type_keys(&simulate_owner(400, 1)),
            State::Match,
        )
    });
    assert!(key_counts.is_sorted() && key_counts[0] < key_counts[2], "{key_counts:?}");
    assert!([0.0, 0.5, -1.0, f64::NAN].iter().all(|&rate| Strictness::new(rate).is_err()));
}

#[test]
fn a_new_network_raises_the_risk_and_the_usual_one_never_helps_an_impostor() {
    let open_on_network = |fixture: &AuthenticatorFixture, network| {
        let mut fixture = fixture.open_new_session();
        fixture.authenticator.set_context(HostEvent::new("network", network));
        fixture
    };
    let mut fixture = AuthenticatorFixture::new_enrolled();
    for session in 1..6 {
        fixture = open_on_network(&fixture, "home");
        fixture.authenticator.vouch();
        fixture.type_keys(&simulate_owner(600, session));
    }
    let (mut home, away) = (open_on_network(&fixture, "home"), open_on_network(&fixture, "cafe"));
    assert!(away.authenticator.assessment().risk > home.authenticator.assessment().risk);
    assert!(away.has_reason(Reason::UnfamiliarContext));
    assert!(!home.type_keys(&simulate_impostor(200, 1)).contains(&State::Match) && home.get_state() == State::Mismatch);
}
