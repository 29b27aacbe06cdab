//! What a complete profile learns from matching typing.

use crate::fixture::*;
use keyprint::trust::{State, Update};

#[test]
fn a_growing_gallery_separates_owner_and_impostor_better_and_stays_bounded() {
    let compute_margin = |fixture: &AuthenticatorFixture| {
        fixture.compute_mean_score(&simulate_owner(500, 90)) - fixture.compute_mean_score(&simulate_impostor(500, 90))
    };
    let mut fixture = AuthenticatorFixture::new_enrolled();
    let (enrolment, initial_margin) = (fixture.get_gallery(), compute_margin(&fixture));
    fixture.type_keys(&simulate_owner(5000, 1));
    assert!(fixture.get_gallery().len() >= 15 && compute_margin(&fixture) > initial_margin);
    fixture.type_keys(&simulate_owner(20_000, 2));
    assert!(fixture.get_gallery().len() <= 60);
    assert_eq!(fixture.get_gallery()[..5], enrolment);
}

#[test]
fn the_profile_learns_at_25_keys_a_page() {
    let mut fixture = AuthenticatorFixture::new_enrolled();
    fixture.type_across_pages(&simulate_owner(5000, 1), 25);
    assert!(fixture.get_gallery().len() > 5);
}

#[test]
fn vouch_lets_matching_typing_be_learned_sooner_even_after_a_redirect() {
    let sample_counts = [false, true].map(|is_vouched| {
        let mut fixture = AuthenticatorFixture::new_enrolled();
        if is_vouched {
            fixture.authenticator.vouch();
        }
        fixture.navigate();
        fixture.type_keys(&simulate_owner(300, 1));
        fixture.get_gallery().len()
    });
    assert_eq!(sample_counts, [5, 6]);
}

#[test]
fn the_profile_follows_an_owner_who_gradually_slows_down() {
    let simulate_session = |session: u64, key_count| {
        transform_times(&simulate_owner(key_count, session), |time| time * 1.004_f64.powi(session as i32))
    };
    let mut fixture = AuthenticatorFixture::new_enrolled();
    for session in 1..56 {
        assert!(!fixture.type_keys(&simulate_session(session, 600)).contains(&State::Mismatch), "session {session}");
    }
    let final_strokes = simulate_session(56, 500);
    assert!(
        fixture.compute_mean_score(&final_strokes)
            > AuthenticatorFixture::new_enrolled().compute_mean_score(&final_strokes) + 1.0
    );
}

#[test]
fn keys_typed_before_a_takeover_is_detected_never_enter_the_gallery() {
    for handover_key in (400..450).step_by(7) {
        let mut fixture = AuthenticatorFixture::new_enrolled();
        fixture.type_keys(&simulate_owner(handover_key, 1));
        fixture.updates.clear();
        fixture.type_keys(&simulate_impostor(150, 1));
        let suspect_updates = std::mem::take(&mut fixture.updates);
        let sample_count = fixture.get_gallery().len();
        fixture.type_keys(&simulate_owner(2000, 2));
        let gallery = fixture.get_gallery();
        assert!(gallery.len() > sample_count);
        assert!(
            !suspect_updates
                .iter()
                .any(|update| matches!(update, Update::Sample(sample) if gallery.contains(&sample.features.embedding)))
        );
    }
}

#[test]
fn an_impostor_scores_no_higher_after_2000_keys_alone_or_in_turns() {
    for (turn_count, key_count) in [(1, 2000), (16, 125), (50, 40)] {
        let mut fixture = AuthenticatorFixture::new_matched();
        let initial_score = fixture.compute_mean_score(&simulate_impostor(500, 90));
        for turn in 0..turn_count {
            fixture.type_keys(&simulate_impostor(key_count, turn));
            fixture.type_keys(&simulate_owner(260, 10 + turn));
        }
        assert!(fixture.compute_mean_score(&simulate_impostor(500, 90)) <= initial_score, "{turn_count} turns");
    }
}

#[test]
fn with_learning_off_typing_is_scored_and_nothing_is_kept() {
    let mut fixture = AuthenticatorFixture::new_enrolled();
    let profile = fixture.authenticator.profile().clone();
    fixture.authenticator.set_learning(false);
    assert!(fixture.type_keys(&simulate_owner(2000, 1)).contains(&State::Match));
    assert_eq!(fixture.authenticator.profile(), &profile);
}
