//! Which calls let which typing into a profile.

use crate::fixture::*;
use keyprint::dataset::simulate::Typist;
use keyprint::keystroke::{InputKind, Key, Stroke};
use keyprint::profile::Profile;
use keyprint::trust::{Reason, State};

fn get_progress(fixture: &AuthenticatorFixture) -> f64 {
    fixture.authenticator.assessment().progress
}

#[test]
fn nothing_is_enrolled_or_stored_without_enrol() {
    let mut fixture = AuthenticatorFixture::new(Profile::default());
    fixture.authenticator.vouch();
    assert!(fixture.type_keys(&simulate_owner(400, 0)).iter().all(|&state| state == State::Unenrolled));
    assert_eq!((fixture.authenticator.profile(), fixture.authenticator.create_snapshot()), (&Profile::default(), None));
}

#[test]
fn enrolment_takes_250_keys_shows_its_progress_and_is_no_match() {
    let mut fixture = AuthenticatorFixture::new_enrolling();
    let strokes = simulate_owner(250, 0);
    fixture.type_keys(&strokes[..125]);
    assert_eq!((fixture.get_state(), get_progress(&fixture)), (State::Enrolling, 0.5));
    fixture.type_keys(&strokes[125..]);
    let assessment = fixture.authenticator.assessment();
    assert_eq!((assessment.state, assessment.progress, assessment.risk), (State::Undecided, 1.0, 0.5));
    assert_eq!(assessment.reasons, [Reason::TooFewKeys]);
}

#[test]
fn typical_typists_enrol_and_match_on_short_pages() {
    for keys_per_page in [12, 25, 45] {
        let reaches_match = |&seed: &u64| {
            let mut fixture = AuthenticatorFixture::new(Profile::default());
            let states = fixture.type_across_pages(&Typist::new(seed).type_keys(700, 0), keys_per_page);
            count_keys_until(&states, State::Undecided) <= 350 && states.contains(&State::Match)
        };
        let match_count = (0..20).filter(reaches_match).count();
        assert!(match_count >= 17, "{match_count} of 20 at {keys_per_page} keys a page");
    }
}

#[test]
fn progress_does_not_go_back_over_unusable_keys_a_navigation_or_a_sign_out() {
    let mut fixture = AuthenticatorFixture::new_enrolling();
    let digits: Vec<_> =
        simulate_owner(60, 1).into_iter().map(|stroke| Stroke { key: Key::from_char('7'), ..stroke }).collect();
    let mut history = Vec::new();
    for strokes in [simulate_owner(70, 0), digits, simulate_owner(5, 2), simulate_owner(30, 3)] {
        for stroke in strokes.chunks(5) {
            fixture.type_keys(stroke);
            history.push(get_progress(&fixture));
        }
        fixture.authenticator.end_session();
        fixture.navigate();
        history.push(get_progress(&fixture));
        fixture.authenticator.enrol();
    }
    assert!(history.is_sorted() && history[history.len() - 1] > 0.3, "{history:?}");
}

#[test]
fn the_permission_to_enrol_survives_a_redirect_and_expires_with_a_reason() {
    let mut fixture = AuthenticatorFixture::new_enrolling();
    fixture.navigate();
    fixture.type_keys(&simulate_owner(150, 0));
    fixture.wait(20.0 * MINUTE);
    fixture.type_keys(&simulate_impostor(300, 0));
    assert_eq!((fixture.get_state(), get_progress(&fixture)), (State::Unenrolled, 0.6));
    assert!(fixture.has_reason(Reason::EnrolmentExpired));
    fixture.authenticator.enrol();
    assert_eq!(count_keys_until(&fixture.type_keys(&simulate_owner(100, 1)), State::Undecided), 100);
}

#[test]
fn a_second_person_who_continues_an_enrolment_stops_it_and_the_owner_can_finish() {
    let mut fixture = AuthenticatorFixture::new_enrolling();
    fixture.type_keys(&simulate_owner(100, 0));
    let owner_samples = fixture.get_gallery();
    fixture.wait(10.0 * MINUTE);
    fixture.type_keys(&simulate_impostor(400, 0));
    assert!(fixture.get_state() == State::Unenrolled && fixture.has_reason(Reason::InconsistentEnrolment));
    assert_eq!((fixture.get_gallery(), get_progress(&fixture)), (owner_samples, 0.4));

    fixture.authenticator.enrol();
    assert!(fixture.type_keys(&simulate_owner(400, 1)).contains(&State::Match));
}

#[test]
fn a_second_person_can_not_continue_an_enrolment_on_another_kind_of_keyboard() {
    let mut fixture = AuthenticatorFixture::new_enrolling();
    fixture.type_keys(&simulate_owner(100, 0));
    fixture.type_keys(&shorten_holds(simulate_impostor(600, 0)));
    assert!(!fixture.authenticator.profile().is_enrolled() && fixture.has_reason(Reason::OtherKeyboard));
}

#[test]
fn enrol_does_nothing_to_a_complete_profile() {
    for strokes in [simulate_impostor(600, 2), shorten_holds(simulate_impostor(600, 2))] {
        let mut fixture = AuthenticatorFixture::new_mismatched();
        let profile = fixture.authenticator.profile().clone();
        assert!(fixture.type_across_pages(&strokes, 300).iter().all(|&state| state == State::Mismatch));
        assert_eq!(fixture.authenticator.profile(), &profile);
    }
}

#[test]
fn after_vouch_an_impostor_who_returns_is_not_learned() {
    for (owner_key_count, pause) in [(1, 0.0), (20, 90.0 * SECOND), (200, 0.0)] {
        let mut fixture = AuthenticatorFixture::new_mismatched();
        fixture.authenticator.vouch();
        assert_eq!(fixture.get_state(), State::Undecided);
        fixture.type_keys(&simulate_owner(owner_key_count, 2));
        fixture.wait(pause);
        let gallery = fixture.get_gallery();
        fixture.type_keys(&simulate_impostor(600, 2));
        assert_eq!((fixture.get_state(), fixture.get_gallery()), (State::Mismatch, gallery));
        assert_eq!(fixture.authenticator.profile().galleries().len(), 1);
    }
}

#[test]
fn add_keyboard_admits_another_pattern_across_pages_and_keeps_the_first() {
    let mut fixture = AuthenticatorFixture::new_mismatched();
    fixture.authenticator.add_keyboard();
    // On a very different keyboard, the owner scores as an impostor does.
    let states = fixture.type_across_pages(&simulate_impostor(250, 2), 125);
    assert_eq!((states[0], states[249]), (State::Enrolling, State::Undecided));
    assert_eq!(fixture.authenticator.profile().galleries().len(), 2);
    assert!(fixture.open_new_session().type_keys(&simulate_owner(400, 3)).contains(&State::Match));
    assert!(!fixture.type_keys(&simulate_impostor(400, 3)).contains(&State::Mismatch));
    assert!(fixture.compute_mean_score(&simulate_impostor(400, 4)) > 2.0);
}

#[test]
fn add_keyboard_on_a_known_keyboard_adds_no_gallery() {
    let mut fixture = AuthenticatorFixture::new_enrolled();
    fixture.authenticator.add_keyboard();
    fixture.type_keys(&simulate_owner(250, 2));
    assert_eq!((fixture.authenticator.profile().galleries().len(), fixture.get_gallery().len()), (1, 10));
}

#[test]
fn an_unfinished_add_keyboard_changes_nothing_and_leaves_the_mismatch() {
    let interruptions: [(fn(&mut AuthenticatorFixture), _); 4] = [
        (|fixture| fixture.authenticator.cancel_enrolment(), None),
        (|fixture| fixture.authenticator.end_session(), None),
        (|fixture| fixture.wait(90.0 * SECOND), Some(Reason::EnrolmentExpired)),
        (|_| (), Some(Reason::InconsistentEnrolment)),
    ];
    for (interrupt, expected_reason) in interruptions {
        let mut fixture = AuthenticatorFixture::new_mismatched();
        let profile = fixture.authenticator.profile().clone();
        fixture.authenticator.add_keyboard();
        fixture.type_keys(&simulate_owner(100, 2));
        interrupt(&mut fixture);
        fixture.type_keys(&simulate_impostor(400, 2));
        assert_eq!((fixture.get_state(), fixture.authenticator.profile()), (State::Mismatch, &profile));
        assert!(expected_reason.is_none_or(|reason| fixture.has_reason(reason)), "{expected_reason:?}");
    }
}

#[test]
fn kinds_of_keyboard_are_never_compared_and_each_has_its_own_gallery() {
    let mut fixture = AuthenticatorFixture::new_matched();
    fixture.authenticator.vouch();
    let states = fixture.type_keys(&shorten_holds(simulate_owner(300, 2)));
    assert!(states[40..].iter().all(|&state| state == State::Undecided) && fixture.has_reason(Reason::OtherKeyboard));
    fixture.authenticator.add_keyboard();
    fixture.type_keys(&shorten_holds(simulate_owner(250, 3)));
    assert_eq!(fixture.authenticator.get_gallery_embeddings(InputKind::Soft).len(), 5);
    assert!(fixture.compute_mean_score(&simulate_owner(500, 4)) > 3.0);
    assert!(fixture.type_keys(&simulate_owner(300, 5))[40..].contains(&State::Match));
}

#[test]
fn forgetting_leaves_nothing_and_enrols_nobody() {
    let mut fixture = AuthenticatorFixture::new_matched();
    fixture.authenticator.replace_profile(Profile::default());
    assert!(fixture.type_keys(&simulate_owner(300, 2)).iter().all(|&state| state == State::Unenrolled));
    assert_eq!((fixture.authenticator.profile(), fixture.authenticator.create_snapshot()), (&Profile::default(), None));
}
