//! Live input that the quality gate or capture flags.

use crate::fixture::*;
use keyprint::Millis;
use keyprint::keystroke::{BrowserEvent, Key, KeyEvent, Stroke, TextEvent};
use keyprint::profile::Profile;
use keyprint::trust::{Reason, State};

/// Asserts that `strokes` raise `reason`, and neither match nor enrol.
fn assert_refused(strokes: &[Stroke], reason: Reason) {
    for mut fixture in [AuthenticatorFixture::new_enrolled(), AuthenticatorFixture::new_enrolling()] {
        let profile = fixture.authenticator.profile().clone();
        assert!(!fixture.type_keys(strokes).contains(&State::Match), "{reason:?}");
        assert!(fixture.has_reason(reason), "{reason:?}: {:?}", fixture.authenticator.assessment());
        assert_eq!(fixture.authenticator.profile(), &profile);
    }
}

fn create_script(interval: f64, jitter: f64) -> Vec<Stroke> {
    let create_stroke = |(index, stroke): (u32, Stroke)| {
        let press = f64::from(index) * interval + jitter * f64::from(index * index % 7) / 7.0;
        Stroke::new(stroke.key, Millis(press), Some(Millis(press + 0.6 * interval)))
    };
    (0..).zip(simulate_owner(300, 1)).map(create_stroke).collect()
}

fn create_insertion(data: &str) -> BrowserEvent<'_> {
    BrowserEvent::BeforeInput(TextEvent { input_type: "insertFromPaste", data, trusted: true, ..TextEvent::default() })
}

#[test]
fn clocks_that_step_by_up_to_a_frame_are_ordinary() {
    for step in [0.1, 1.0, 1000.0 / 60.0] {
        let mut fixture = AuthenticatorFixture::new_enrolled();
        let states = fixture.type_keys(&transform_times(&simulate_owner(300, 1), |time| (time / step).floor() * step));
        assert!(states.contains(&State::Match) && !fixture.has_reason(Reason::CoarseClock));
    }
}

#[test]
fn faulty_recordings_are_refused_with_their_cause() {
    let strokes = simulate_owner(400, 2);
    let map_strokes = |transform: fn(&Stroke) -> Stroke| strokes.iter().map(transform).collect::<Vec<_>>();
    assert_refused(&transform_times(&strokes, |time| (time / 100.0).floor() * 100.0), Reason::CoarseClock);
    assert_refused(&transform_times(&strokes, |_| 0.0), Reason::CoarseClock);
    assert_refused(&transform_times(&strokes, |time| time / 1000.0), Reason::WrongTimeUnit);
    assert_refused(
        &map_strokes(|stroke| Stroke { release: Some(stroke.press - Millis(80.0)), ..*stroke }),
        Reason::ReleaseBeforePress,
    );
    assert_refused(&map_strokes(|stroke| Stroke { key: Key::OTHER, ..*stroke }), Reason::UnknownKeys);
}

#[test]
fn machine_regular_timing_is_refused_also_on_short_pages() {
    for (interval, jitter) in [(150.0, 0.0), (150.0, 6.0), (4.0, 3.0)] {
        let script = create_script(interval, jitter);
        assert_refused(&script, Reason::MachineRegular);
        let mut fixture = AuthenticatorFixture::new(Profile::default());
        fixture.type_across_pages(&script, 12);
        assert!(fixture.get_gallery().is_empty() && fixture.authenticator.assessment().risk >= 0.9);
    }
}

#[test]
fn an_automation_flag_survives_a_navigation_and_expires_with_time() {
    let mut fixture = AuthenticatorFixture::new_enrolled();
    fixture.authenticator.handle_event(BrowserEvent::KeyDown(KeyEvent { code: "KeyA", ..KeyEvent::default() }));
    fixture.navigate();
    assert!(fixture.has_reason(Reason::ScriptedEvents));
    fixture.wait(MINUTE);
    assert!(!fixture.has_reason(Reason::ScriptedEvents) && fixture.authenticator.assessment().risk == 0.5);
}

#[test]
fn a_replay_is_flagged_from_any_offset_and_with_jitter() {
    let stored = AuthenticatorFixture::new_enrolled();
    for offset in [0, 31, 62] {
        for jitter in [0.0, 15.0] {
            let replay = transform_times(&simulate_owner(250, 0)[offset..], |time| time + jitter * (time * 7.3).sin());
            let mut fixture = stored.open_new_session();
            assert!(!fixture.type_keys(&replay).contains(&State::Match), "{offset} {jitter}");
            assert!(fixture.has_reason(Reason::ReplayedTiming), "{offset} {jitter}");
        }
    }
}

#[test]
fn a_replay_is_flagged_however_it_and_its_original_are_cut_into_pages() {
    for (original_keys_per_page, replay_keys_per_page) in [(250, 25), (25, 25), (25, 250)] {
        let mut fixture = AuthenticatorFixture::new(Profile::default());
        fixture.type_across_pages(&simulate_owner(250, 0), original_keys_per_page);
        let states = fixture.type_across_pages(&simulate_owner(250, 0), replay_keys_per_page);
        assert!(!states.contains(&State::Match) && fixture.has_reason(Reason::ReplayedTiming));
    }
}

#[test]
fn text_unlike_prose_neither_makes_a_match_nor_keeps_one() {
    for text in ["4929 1736 0058 ", "e", "ab", "x[i] += f(y, 2); ", "yksinäinen kalastaja kuuntelee "] {
        let keys = text.chars().cycle().map(Key::from_char);
        let strokes: Vec<_> =
            simulate_impostor(300, 1).into_iter().zip(keys).map(|(stroke, key)| Stroke { key, ..stroke }).collect();
        assert!(!AuthenticatorFixture::new_enrolled().type_keys(&strokes).contains(&State::Match), "{text}");
        assert!(!AuthenticatorFixture::new_matched().type_keys(&strokes)[100..].contains(&State::Match), "{text}");
    }
}

#[test]
fn a_small_paste_gives_a_reason_and_no_evidence() {
    let mut fixture = AuthenticatorFixture::new_matched();
    let mut expected = fixture.authenticator.assessment();
    expected.reasons = vec![Reason::PastedText];
    let account_number = "GB82 WEST 1234 5698 7654 32";
    fixture.authenticator.handle_event(BrowserEvent::Paste { character_count: account_number.len() });
    fixture.authenticator.handle_event(create_insertion(account_number));
    assert_eq!(fixture.authenticator.assessment(), expected);
}

#[test]
fn a_large_paste_or_many_small_ones_withdraw_a_match() {
    for (paste_count, length) in [(1, 1120), (56, 20)] {
        let mut fixture = AuthenticatorFixture::new_matched();
        for _ in 0..paste_count {
            fixture.authenticator.handle_event(create_insertion(&"x".repeat(length)));
        }
        assert!(!fixture.type_keys(&simulate_owner(14, 2)).contains(&State::Match));
        assert!(fixture.has_reason(Reason::PastedText));
    }
}

#[test]
fn scripted_events_and_unnamed_keys_end_a_match() {
    let composed =
        TextEvent { input_type: "insertCompositionText", data: "か", trusted: true, ..TextEvent::default() };
    let scripted = KeyEvent { code: "KeyA", ..KeyEvent::default() };
    for (event, reason) in [
        (BrowserEvent::KeyDown(scripted), Reason::ScriptedEvents),
        (BrowserEvent::BeforeInput(composed), Reason::InputMethod),
    ] {
        let mut fixture = AuthenticatorFixture::new_matched();
        fixture.authenticator.handle_event(event);
        assert!(fixture.get_state() == State::Undecided && fixture.has_reason(reason));
    }
}

#[test]
fn extreme_times_never_panic_or_match() {
    for time in [f64::NAN, f64::INFINITY, -1e308, 1e308, 0.0].map(Millis) {
        let mut fixture = AuthenticatorFixture::new_enrolled();
        for (index, stroke) in simulate_impostor(200, 1).into_iter().enumerate() {
            let stroke = if index % 2 == 0 {
                Stroke { press: time, ..stroke }
            } else {
                Stroke { release: Some(time), ..stroke }
            };
            fixture.authenticator.push(stroke);
            assert!(fixture.get_state() != State::Match && fixture.authenticator.assessment().risk.is_finite());
        }
    }
}
