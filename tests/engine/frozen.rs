//! Files of every stored format, made from simulated typists. Each later release must open them whole.

use crate::fixture::{AuthenticatorFixture, ENCODER, count_keys_until};
use keyprint::classroom::{Student, StudentStatus};
use keyprint::dataset::simulate::Typist;
use keyprint::keystroke::InputKind::{self, Physical, Soft};
use keyprint::profile::Profile;
use keyprint::trust::{Reason, State};

fn assert_opens_whole(bytes: &[u8], expected_model: &str, expected_galleries: &[(InputKind, usize)]) {
    let profile = Profile::open(bytes, &ENCODER).unwrap();
    let galleries: Vec<_> =
        profile.galleries().iter().map(|gallery| (gallery.kind(), gallery.samples().count())).collect();
    assert_eq!(galleries, expected_galleries);
    for gallery in profile.galleries() {
        assert!(gallery.is_complete() && gallery.model() == expected_model);
        assert!(gallery.samples().all(|embedding| embedding.keys == 50));
    }
    assert_eq!(Profile::open(&profile.to_bytes(), &ENCODER).unwrap(), profile);
}

#[test]
fn a_profile_stored_in_format_1_opens_whole() {
    assert_opens_whole(include_bytes!("../frozen/format-1/stored.keyprint"), "lstm-4d9d80be", &[(Physical, 5)]);
}

#[test]
fn an_export_in_format_1_with_two_keyboards_and_context_opens_whole() {
    assert_opens_whole(
        include_bytes!("../frozen/format-1/export.keyprint"),
        "lstm-4d9d80be",
        &[(Soft, 5), (Physical, 12)],
    );
}

/// The typist of the files that the first released model made.
fn create_released_typist() -> Typist {
    Typist::new(0)
}

#[test]
fn a_released_profile_recognises_its_owner_and_a_replay_of_its_enrolment() {
    let bytes = include_bytes!("../frozen/format-1/released.keyprint");
    let mut fixture = AuthenticatorFixture::new(Profile::open(bytes, &ENCODER).unwrap());
    assert_eq!(fixture.get_gallery().len(), 12);
    assert!(fixture.clone().type_keys(&create_released_typist().type_keys(200, 1)).contains(&State::Match));
    assert!(!fixture.clone().type_keys(&Typist::new(1).type_keys(200, 1)).contains(&State::Match));
    assert!(!fixture.type_keys(&create_released_typist().type_keys(250, 0)).contains(&State::Match));
    assert!(fixture.has_reason(Reason::ReplayedTiming));
}

#[test]
fn a_released_enrolment_of_100_keys_continues() {
    let bytes = include_bytes!("../frozen/format-1/released-unfinished.keyprint");
    let mut fixture = AuthenticatorFixture::new(Profile::open(bytes, &ENCODER).unwrap());
    fixture.authenticator.enrol();
    assert_eq!(
        count_keys_until(&fixture.type_keys(&create_released_typist().type_keys(200, 1)), State::Undecided),
        150
    );
}

#[test]
fn a_class_file_in_format_1_opens_whole() {
    let student = Student::from_json(include_str!("../frozen/format-1/class-file.json"), &ENCODER).unwrap();
    assert_eq!((student.name(), student.sample_count()), ("Simulated 1", 8));
    assert_eq!(student.get_status(&ENCODER), StudentStatus::Ready);
}

#[test]
fn format_2_opens_as_the_format_1_files_that_it_was_migrated_from() {
    let pairs: [(&[u8], &[u8]); 4] = [
        (
            include_bytes!("../frozen/format-1/stored.keyprint"),
            include_bytes!("../frozen/format-2/migrated-stored.keyprint"),
        ),
        (
            include_bytes!("../frozen/format-1/export.keyprint"),
            include_bytes!("../frozen/format-2/migrated-export.keyprint"),
        ),
        (
            include_bytes!("../frozen/format-1/released.keyprint"),
            include_bytes!("../frozen/format-2/migrated-released.keyprint"),
        ),
        (
            include_bytes!("../frozen/format-1/released-unfinished.keyprint"),
            include_bytes!("../frozen/format-2/migrated-released-unfinished.keyprint"),
        ),
    ];
    for (format_1, format_2) in pairs {
        let profile = Profile::from_bytes(format_2).unwrap();
        assert_eq!(profile, Profile::from_bytes(format_1).unwrap());
        assert_eq!(profile.to_bytes(), format_2);
    }
}
