//! The class round and its files.

use crate::encoder::quality_gate::{SCORED_ISSUES, TIMING_FAULTS};
use crate::fixture::{ENCODER, simulate_impostor, simulate_owner};
use keyprint::Evidence;
use keyprint::classroom::{AddOutcome, Class, ClassError, Student, StudentStatus};
use keyprint::dataset::simulate::Typist;
use keyprint::encoder::SAMPLE_KEYS;
use keyprint::keystroke::{Stroke, samples};
use keyprint::metrics::compute_global_eer;
use keyprint::quality::QualityIssue;
use proptest::prelude::*;
use std::io::{Cursor, Write};
use std::sync::LazyLock;

fn simulate_student(name: &str, typist: u64, session: u64, sample_count: usize) -> Student {
    create_student(name, &Typist::new(typist).type_keys(sample_count * SAMPLE_KEYS, session))
}

fn create_student(name: &str, strokes: &[Stroke]) -> Student {
    let mut student = Student::new(name, &ENCODER).unwrap();
    for sample in samples(strokes, SAMPLE_KEYS) {
        student.add_sample(sample, &ENCODER).unwrap();
    }
    student
}

fn create_class(students: impl IntoIterator<Item = Student>) -> Class {
    let mut class = Class::default();
    for student in students {
        class.add_student(student).unwrap();
    }
    class
}

fn list_names(class: &Class) -> Vec<&str> {
    class.students().iter().map(Student::name).collect()
}

#[test]
fn two_students_of_one_typist_have_false_matches_and_the_highest_fmr() {
    let students =
        [("other", simulate_impostor(400, 1)), ("twin a", simulate_owner(400, 1)), ("twin b", simulate_owner(400, 2))];
    let round = create_class(students.map(|(name, strokes)| create_student(name, &strokes))).score_round(&ENCODER);
    let eer = compute_global_eer(&round.collect_user_scores()).unwrap();
    assert_eq!((eer.genuine_count, eer.impostor_count), (3 * 3, 3 * 2 * 3));
    let closest = &round.find_false_matches(Evidence(0.0))[0];
    assert!([closest.typist, closest.claimed].iter().all(|name| name.starts_with("twin")), "{closest:?}");
    let rates = round.compute_error_rates(Evidence(0.0));
    assert!(rates[0].name.starts_with("twin") && rates[0].fmr > rates[2].fmr);
    assert_eq!(round.to_score_table().rows.len(), 3 * 3 * 3);
}

#[test]
fn add_student_merges_copies_and_numbers_duplicate_names() {
    let early = simulate_student("Sam", 1, 1, 6);
    let mut later = early.clone();
    later.add_sample(&Typist::new(1).type_keys(SAMPLE_KEYS, 2), &ENCODER).unwrap();
    let class = create_class([early.clone(), later.clone(), early, simulate_student(" sam ", 2, 1, 6)]);
    assert_eq!(list_names(&class), ["Sam", "sam (2)"]);
    assert_eq!(class.students()[0], later);
}

#[test]
fn round_skips_incomplete_students_and_pairs_of_different_keyboard_kinds() {
    let mut taps = Typist::new(3).type_keys(6 * SAMPLE_KEYS, 1);
    taps.iter_mut().for_each(|stroke| stroke.release = None);
    let mut phone = Student::new_simulated("Simulated 3", &taps, &ENCODER).unwrap();
    let keyboard = Typist::new(3).type_keys(SAMPLE_KEYS, 2);
    assert!(matches!(phone.add_sample(&keyboard, &ENCODER), Err(ClassError::KeyboardMismatch { .. })));
    let round = create_class([simulate_student("a", 1, 1, 6), simulate_student("unfinished", 2, 1, 5), phone])
        .score_round(&ENCODER);
    assert_eq!(round.names, ["a", "Simulated 3"]);
    assert!(round.has_simulated_students && round.compute_match_rate(0, 1, Evidence(-99.0)).is_nan());
    assert!(round.compute_error_rates(Evidence(0.0)).is_empty());
}

#[test]
fn sample_with_a_quality_issue_is_rejected_and_not_stored() {
    let strokes = Typist::new(1).type_keys(SAMPLE_KEYS, 2);
    for sample_count in [0, 6] {
        let mut student = simulate_student("Ada", 1, 1, sample_count);
        let expected = student.to_json();
        for (code, corrupt) in TIMING_FAULTS.into_iter().chain(SCORED_ISSUES) {
            let result = student.add_sample(&corrupt(&strokes), &ENCODER);
            assert!(matches!(result, Err(ClassError::Quality(issue)) if issue.code() == code), "{code}: {result:?}");
        }
        assert_eq!(student.to_json(), expected);
    }
}

#[test]
fn replay_of_an_earlier_sample_is_rejected_also_after_a_reload() {
    let strokes = Typist::new(1).type_keys(5 * SAMPLE_KEYS, 1);
    let original = create_student("Ada", &strokes);
    let reloaded = Student::from_json(&original.to_json(), &ENCODER).unwrap();
    for (mut student, start) in [(original, 57), (reloaded, 50)] {
        let result = student.add_sample(&strokes[start..][..SAMPLE_KEYS], &ENCODER);
        assert!(matches!(result, Err(ClassError::Quality(QualityIssue::ReplayedTiming))), "{result:?}");
    }
}

#[test]
fn class_file_round_trips_and_has_only_the_documented_fields() {
    let student = simulate_student("Zoë \"Z\"", 1, 1, 6);
    assert_eq!(Student::from_json(&student.to_json(), &ENCODER).unwrap(), student);
    let file: serde_json::Value = serde_json::from_str(&student.to_json()).unwrap();
    let list_fields = |value: &serde_json::Value| {
        value.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>()
    };
    assert!(list_fields(&file).into_iter().eq([
        "keyboard",
        "keyprint_class_file",
        "model",
        "name",
        "samples",
        "simulated"
    ]));
    assert!(list_fields(&file["samples"][0]).into_iter().eq(["keys", "values"]));
}

#[test]
fn format_1_file_of_another_model_round_trips_and_is_not_scored() {
    let sample = r#"{"keys":50,"values":[0.5,-0.25]}"#;
    let file = format!(
        r#"{{"keyprint_class_file":1,"name":"Ada","simulated":false,"model":"earlier","keyboard":"soft","samples":[{}]}}"#,
        [sample; 6].join(",")
    );
    let student = Student::from_json(&file, &ENCODER).unwrap();
    assert_eq!((student.get_status(&ENCODER), student.to_json()), (StudentStatus::ModelMismatch, file));
    assert!(create_class([student]).score_round(&ENCODER).names.is_empty());
}

#[test]
fn zip_import_adds_valid_files_and_reports_each_invalid_one() {
    let valid_json = simulate_student("Ada", 1, 1, 6).to_json();
    let files = [
        ("ada/file.json", format!("\u{feff}{valid_json}\r\n")),
        ("__MACOSX/ada/._file.json", "resource fork".into()),
        ("essay.txt", "Dear teacher".into()),
        ("cut.json", valid_json[..valid_json.len() / 2].into()),
        ("short.json", valid_json.replacen("\"values\":[", "\"values\":[1,", 1)),
        ("newer.json", r#"{"keyprint_class_file":2}"#.into()),
        ("large.json", " ".repeat(2 * Student::MAX_FILE_BYTES)),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in &files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut class = Class::default();
    let outcomes = class.import_submission("all.zip", &zip.finish().unwrap().into_inner(), &ENCODER);
    assert!(matches!(&outcomes[0], (path, Ok(AddOutcome::Added(0))) if path == "all.zip/ada/file.json"));
    let causes =
        ["not a class file", "invalid class file", "invalid embedding at index 0", "found 2", "exceeds the limit"];
    assert_eq!((outcomes.len(), list_names(&class)), (1 + causes.len(), vec!["Ada"]));
    for ((path, outcome), cause) in outcomes[1..].iter().zip(causes) {
        assert!(outcome.as_ref().unwrap_err().to_string().contains(cause), "{path}: {outcome:?}");
    }
}

#[test]
fn utf_16_file_is_decoded_and_invalid_utf_8_is_replaced() {
    let json = simulate_student("Zoë", 1, 1, 6).to_json();
    let utf_16: Vec<u8> = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1: Vec<u8> = json.chars().map(|character| character as u8).collect();
    for (bytes, expected) in [(utf_16, "Zoë"), (latin_1, "Zo\u{fffd}")] {
        let mut class = Class::default();
        class.import_submission("file", &bytes, &ENCODER);
        assert_eq!(list_names(&class), [expected]);
    }
}

#[test]
fn class_size_and_name_length_limits_are_enforced() {
    let create_empty_student = || Student::new(&"x".repeat(Student::MAX_NAME_CHARS), &ENCODER).unwrap();
    let mut class = create_class((0..Class::MAX_STUDENTS).map(|_| create_empty_student()));
    assert!(matches!(class.add_student(create_empty_student()), Err(ClassError::TooManyStudents { .. })));
    assert!(list_names(&class).iter().all(|name| Student::new(name, &ENCODER).is_ok()));
    assert!(Student::new(" \n", &ENCODER).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn mutated_file_is_rejected_or_gives_finite_scores(index: prop::sample::Index, byte in prop::sample::select(&b"09e-.,[]\"\xff"[..])) {
        static FILE: LazyLock<String> = LazyLock::new(|| simulate_student("Ada", 1, 1, 6).to_json());
        let mut bytes = FILE.clone().into_bytes();
        *index.get_mut(&mut bytes) = byte;
        let mut class = Class::default();
        class.import_submission("file", &bytes, &ENCODER);
        prop_assert!(class.score_round(&ENCODER).collect_user_scores().iter().flat_map(|user| &user.genuine).all(|score| score.is_finite()));
    }
}
