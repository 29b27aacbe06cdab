//! Random sequences of calls, pauses, navigations and typists on a complete profile.

use crate::fixture::*;
use keyprint::keystroke::BrowserEvent;
use keyprint::trust::State;
use proptest::prelude::*;
use std::sync::LazyLock;

const PROBE_KEYS: usize = 25;

static MATCHED: LazyLock<AuthenticatorFixture> = LazyLock::new(AuthenticatorFixture::new_matched);

/// Everything that a host or a typist can do, but `addKeyboard()`, `import()` and `forget()`.
#[derive(Clone, Copy, Debug)]
enum Action {
    Enrol,
    Vouch,
    EndSession,
    CancelEnrolment,
    Navigate,
    Paste,
    Wait { duration: f64 },
    OwnerTypes { key_count: usize },
    ImpostorTypes { key_count: usize, has_short_holds: bool },
}

fn generate_action() -> impl Strategy<Value = Action> {
    prop_oneof![
        2 => Just(Action::Enrol),
        2 => Just(Action::Vouch),
        1 => Just(Action::EndSession),
        1 => Just(Action::CancelEnrolment),
        2 => Just(Action::Navigate),
        1 => Just(Action::Paste),
        2 => (3.0..8.0).prop_map(|exponent| Action::Wait { duration: 10_f64.powf(exponent) }),
        3 => (1..400_usize).prop_map(|key_count| Action::OwnerTypes { key_count }),
        4 => (1..350_usize, prop::bool::weighted(0.2))
            .prop_map(|(key_count, has_short_holds)| Action::ImpostorTypes { key_count, has_short_holds }),
    ]
}

/// Applies `action`, and returns every state that it passes through. `index` seeds its typing.
fn apply_action(fixture: &mut AuthenticatorFixture, action: Action, index: u64) -> Vec<State> {
    match action {
        Action::Enrol => fixture.authenticator.enrol(),
        Action::Vouch => fixture.authenticator.vouch(),
        Action::EndSession => fixture.authenticator.end_session(),
        Action::CancelEnrolment => fixture.authenticator.cancel_enrolment(),
        Action::Navigate => fixture.navigate(),
        Action::Paste => drop(fixture.authenticator.handle_event(BrowserEvent::Paste { character_count: 500 })),
        Action::Wait { duration } => fixture.wait(duration),
        Action::OwnerTypes { key_count } => return fixture.type_keys(&simulate_owner(key_count, 10 + index)),
        Action::ImpostorTypes { key_count, has_short_holds } => {
            let strokes = simulate_impostor(key_count, 10 + index);
            return fixture.type_keys(&if has_short_holds { shorten_holds(strokes) } else { strokes });
        }
    }
    vec![fixture.get_state()]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_sequence_admits_an_impostor_or_ends_a_mismatch_without_cause(actions in prop::collection::vec(generate_action(), 5..30)) {
        let mut fixture = MATCHED.clone();
        let mut keys_since_owner = 0;
        for (index, &action) in (0..).zip(&actions) {
            // Until then, the owner's keys can still end a mismatch as part of an impostor's probe.
            let is_past_owner = keys_since_owner >= PROBE_KEYS || !matches!(action, Action::ImpostorTypes { .. });
            let was_mismatch = fixture.get_state() == State::Mismatch && is_past_owner;
            match action {
                Action::OwnerTypes { .. } => keys_since_owner = 0,
                Action::ImpostorTypes { key_count, .. } => keys_since_owner += key_count,
                _ => {}
            }
            let states = apply_action(&mut fixture, action, index);
            prop_assert!(!states.contains(&State::Enrolling) && !states.contains(&State::Unenrolled));
            if was_mismatch && !matches!(action, Action::Vouch | Action::OwnerTypes { .. }) {
                prop_assert!(states.iter().all(|&state| state == State::Mismatch), "after {:?}", action);
            }
        }
        prop_assert_eq!(fixture.authenticator.profile().galleries().len(), 1);
        // Every stored sample is nearer to the owner's typing than to the impostor's.
        let [owner, impostor] = [simulate_owner(1000, 99), simulate_impostor(1000, 99)].map(|strokes| {
            ENCODER.template(&embed_samples(&strokes), keyprint::keystroke::InputKind::Physical).unwrap()
        });
        prop_assert!(fixture.get_gallery().iter().all(|sample| owner.evidence(sample) > impostor.evidence(sample)));
        prop_assert!(!fixture.open_new_session().type_keys(&simulate_impostor(200, 98)).contains(&State::Match));
    }
}
