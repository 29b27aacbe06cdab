//! How a profile is stored, validated and merged.

use crate::fixture::*;
use keyprint::encoder::Embedding;
use keyprint::keystroke::{InputKind, Key, Stroke};
use keyprint::profile::{Profile, ProfileError};
use keyprint::trust::{Reason, State};
use proptest::prelude::*;
use std::sync::LazyLock;

static STORED: LazyLock<Vec<u8>> =
    LazyLock::new(|| AuthenticatorFixture::new_enrolled().authenticator.profile().to_bytes());

fn append_checksum(content: &[u8]) -> Vec<u8> {
    [content, &crc32fast::hash(content).to_le_bytes()].concat()
}

fn merge_profiles(first: &Profile, second: &Profile) -> Profile {
    let mut merged = first.clone();
    merged.merge(second);
    merged
}

/// Serialises a profile with one complete gallery of `samples`, by the documented layout of format 2.
fn serialise_gallery(model: &str, samples: &[Embedding]) -> Vec<u8> {
    let (complete_status, empty_log) = (1_u8, [0_u8; 0].as_slice());
    let vouched: Vec<_> = (1_u32..).zip(samples).map(|(serial, sample)| (serial, 0_u32, sample)).collect();
    let gallery = (model, InputKind::Physical, 0_u32, complete_status, vouched, empty_log);
    let profile = (samples.len() as u32, vec![gallery], empty_log, empty_log);
    append_checksum(&postcard::to_extend(&profile, b"KEYPRINT\x02".to_vec()).unwrap())
}

#[test]
fn a_profile_round_trips_and_names_its_model() {
    let profile = Profile::open(&STORED, &ENCODER).unwrap();
    assert_eq!(&profile, AuthenticatorFixture::new_enrolled().authenticator.profile());
    assert_eq!(profile.galleries()[0].model(), ENCODER.id());
}

#[test]
fn any_truncation_or_flipped_byte_is_detected() {
    for index in 0..STORED.len() {
        let mut flipped = STORED.clone();
        flipped[index] ^= 0x10;
        for bytes in [&flipped[..], &STORED[..index]] {
            match Profile::from_bytes(bytes) {
                Err(ProfileError::NotAProfile) => assert!(index < 8),
                result => assert!(matches!(result, Err(ProfileError::ChecksumMismatch { .. })), "{index}"),
            }
        }
    }
}

#[test]
fn a_later_format_and_an_oversized_file_are_refused_by_name() {
    assert_eq!(
        Profile::from_bytes(&append_checksum(b"KEYPRINT\x03anything")),
        Err(ProfileError::NewerFormat { format: 3 })
    );
    assert_eq!(Profile::from_bytes(&[&STORED[..], &vec![0; Profile::MAX_BYTES]].concat()), Err(ProfileError::TooLarge));
}

#[test]
fn invalid_values_under_a_valid_checksum_are_refused_by_field() {
    let samples = embed_samples(&simulate_owner(250, 0));
    let open = |samples: &[Embedding]| Profile::open(&serialise_gallery(ENCODER.id(), samples), &ENCODER);
    assert!(open(&samples).unwrap().is_enrolled());
    assert_eq!(open(&samples[..4]), Err(ProfileError::InvalidField { field: "status" }));
    let corruptions: [fn(&mut Embedding); 5] = [
        |sample| sample.values.truncate(1),
        |sample| sample.values[3] = f32::NAN,
        |sample| sample.values[3] = 1e30,
        |sample| sample.keys = 0,
        |sample| sample.keys = u32::MAX,
    ];
    for corrupt in corruptions {
        let mut samples = samples.clone();
        samples.iter_mut().for_each(corrupt);
        assert_eq!(open(&samples), Err(ProfileError::InvalidField { field: "values" }));
    }
}

#[test]
fn an_unknown_models_gallery_is_neither_compared_nor_discarded() {
    let samples = vec![Embedding { keys: 50, values: vec![1.0; 7] }; 5];
    let profile = Profile::open(&serialise_gallery("another-model", &samples), &ENCODER).unwrap();
    let mut fixture = AuthenticatorFixture::new(profile.clone());
    fixture.authenticator.vouch();
    assert!(fixture.type_across_pages(&simulate_owner(600, 1), 300).iter().all(|&state| state == State::Undecided));
    assert!(fixture.has_reason(Reason::ModelChanged) && fixture.authenticator.profile() == &profile);

    fixture.authenticator.add_keyboard();
    fixture.type_keys(&simulate_owner(250, 0));
    assert!(fixture.type_keys(&simulate_owner(300, 2)).contains(&State::Match));
    assert_eq!(fixture.authenticator.profile().galleries()[1], profile.galleries()[0]);
}

#[test]
fn neither_a_profile_nor_a_session_holds_the_text_or_its_keys_in_order() {
    let phrase = "my secret word is quixotic ";
    let keys: Vec<_> = phrase.chars().map(Key::from_char).collect();
    let strokes =
        simulate_owner(290, 0).into_iter().zip(keys.iter().cycle()).map(|(stroke, &key)| Stroke { key, ..stroke });
    let mut fixture = AuthenticatorFixture::new_enrolling();
    fixture.type_keys(&strokes.collect::<Vec<_>>());
    assert!(fixture.authenticator.profile().is_enrolled());
    let session = postcard::to_allocvec(&fixture.authenticator.create_snapshot().unwrap()).unwrap();
    let bytes = [fixture.authenticator.profile().to_bytes(), session].concat();
    let indices: Vec<_> = keys.iter().map(|key| key.index() as u8).collect();
    for spelling in [phrase.as_bytes(), phrase.to_uppercase().as_bytes(), &indices] {
        assert!(spelling.windows(4).all(|needle| !bytes.windows(4).any(|stored| stored == needle)));
    }
}

#[test]
fn concurrent_tabs_lose_no_sample_in_whatever_order_they_merge() {
    for key_count in [2000, 8000] {
        let tabs = [1, 2, 3].map(|session| {
            let mut tab = AuthenticatorFixture::new_enrolled().open_new_session();
            tab.type_keys(&simulate_owner(key_count, session));
            tab.authenticator.profile().clone()
        });
        let [first, second, third] = &tabs;
        let merged = merge_profiles(&merge_profiles(first, second), third);
        assert_eq!(merged, merge_profiles(&merge_profiles(third, first), &merge_profiles(second, first)));
        assert_eq!(merged, merge_profiles(&merged, second));
        let count_adapted = |profile: &Profile| profile.galleries()[0].samples().count() - 5;
        assert!(tabs.iter().all(|tab| count_adapted(tab) > 0));
        assert_eq!(count_adapted(&merged), tabs.iter().map(count_adapted).sum::<usize>().min(48));
    }
}

#[test]
fn a_merge_adds_no_unfinished_sample_to_a_complete_gallery() {
    let mut unfinished = AuthenticatorFixture::new_enrolling();
    unfinished.type_keys(&simulate_impostor(200, 0));
    let complete = AuthenticatorFixture::new_enrolled();
    unfinished.authenticator.merge_profile(complete.authenticator.profile());
    unfinished.type_keys(&simulate_impostor(300, 1));
    assert_eq!((unfinished.get_state(), unfinished.get_gallery()), (State::Mismatch, complete.get_gallery()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn altered_bytes_with_a_valid_checksum_are_refused_or_safe_to_use(
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
    ) {
        let mut content = STORED[..STORED.len() - 4].to_vec();
        for (index, byte) in edits {
            *index.get_mut(&mut content) = byte;
        }
        if let Ok(profile) = Profile::open(&append_checksum(&content), &ENCODER) {
            let mut fixture = AuthenticatorFixture::new(merge_profiles(&profile, &profile));
            fixture.type_keys(&simulate_impostor(50, 1));
            prop_assert!(fixture.authenticator.assessment().risk.is_finite());
        }
    }
}
