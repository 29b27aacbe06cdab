//! The key names, key codes and directions of other loggers.

use super::*;
use keyprint::dataset::{MappingError, Note};

fn list_key_codes(dataset: &Dataset) -> Vec<&'static str> {
    dataset.users[0].strokes().map(|stroke| stroke.key.code()).collect()
}

#[test]
fn dotnet_names_are_parsed_and_a_shortcut_is_dropped() {
    let options = options_with_mappings(&["user=@file,time=#3,key=#1,direction=#2"]);
    let dataset = try_import_files(&load_fixture("dotnet-key-names.txt"), options).unwrap();
    assert_eq!(list_key_codes(&dataset), ["KeyH", "KeyI", "Comma", "Digit4", "Quote", "Period"]);
    assert_eq!(dataset.report.notes, []);
}

#[test]
fn code_points_are_proposed_as_char_code_and_unknown_keys_are_reported() {
    let dataset = import_with_proposals(&load_fixture("unicode-in-key-code.csv"));
    assert_eq!(list_key_codes(&dataset), ["KeyR", "KeyE", "KeyA", "Other", "Semicolon", "Period"]);
    assert_eq!(dataset.users[0].strokes().nth(3).unwrap().hold(), Some(keyprint::Millis(70.0)));
    assert_eq!(dataset.report.notes, [Note::UnknownKeys { unknown_count: 1, stroke_count: 6 }]);
}

#[test]
fn virtual_key_codes_are_proposed_as_key_code() {
    for codes in [[72, 116, 73], [97, 98, 105]] {
        let rows: String = codes.iter().zip(1..).map(|(code, index)| format!("{code},{}\n", index * 200)).collect();
        let report = import_files(&[("a.csv", format!("keycode,press\n{rows}"))]).report;
        assert_eq!(report.unmapped_tables[0].proposed_mapping.to_string(), "user=@file,key_code=keycode,press=press");
    }
}

#[test]
fn touch_log_needs_a_key_and_its_directions_may_have_a_suffix() {
    let [(path, table)] = load_fixture("direction-with-suffix.csv");
    let report = import_files(&[(path, &table)]).report;
    assert_eq!(report.unmapped_tables[0].proposed_mapping.validate(), Err(MappingError::MissingKey));

    let dataset = import_with_proposals(&[(path, table.replace("Sample ID", "Key"))]);
    let holds: Vec<_> = dataset.users[0].strokes().map(|stroke| stroke.hold().unwrap().0).collect();
    assert_eq!((holds, dataset.report.count_skipped_rows()), (vec![71.0, 65.0], 0));
}
