//! Checks of the unit and the order of a file's key times.

use super::*;
use keyprint::dataset::{KeyTimeError, TimeUnit};

/// A plain keystroke CSV of 20 strokes, with the press and release fields that `format_times` gives for each index.
fn create_file(format_times: impl Fn(u64) -> String) -> [(&'static str, String); 1] {
    let rows: String = (1..=20).map(|index| format!("a,1,x,{}\n", format_times(index))).collect();
    [("k.csv", PLAIN_HEADER.to_owned() + &rows)]
}

fn get_key_time_error(files: &[(&str, String)]) -> KeyTimeError {
    match try_import_files(files, Options::default()) {
        Err(ImportError::InvalidKeyTimes { cause, .. }) => cause,
        other => panic!("expected InvalidKeyTimes, found {other:?}"),
    }
}

#[test]
fn millisecond_column_in_another_unit_is_rejected() {
    let cases = [
        (load_fixture("seconds-as-milliseconds.csv"), TimeUnit::Seconds),
        (create_file(|index| format!("{},", index as f64 * 0.21)), TimeUnit::Seconds),
        (create_file(|index| format!("{},{}", index * 210_000, index * 210_000 + 80_000)), TimeUnit::Microseconds),
        (create_file(|index| format!("{}000000,{}000000", index * 210, index * 210 + 80)), TimeUnit::Nanoseconds),
    ];
    for (files, apparent_unit) in cases {
        assert_eq!(get_key_time_error(&files), KeyTimeError::WrongUnit { column: "press_ms".into(), apparent_unit });
    }
}

#[test]
fn mapping_with_a_unit_reads_a_mislabelled_column() {
    let options =
        options_with_mappings(&["user=user,session=session,key=key,press=press_ms,release=release_ms,unit=s"]);
    let dataset = try_import_files(&load_fixture("seconds-as-milliseconds.csv"), options).unwrap();
    assert_eq!(format_strokes(&dataset)[0], "u1 1 KeyW 173 250");
}

#[test]
fn swapped_columns_and_holds_in_the_release_column_are_rejected() {
    for files in [load_fixture("swapped-times.csv"), create_file(|index| format!("{},80", index * 210))] {
        assert!(matches!(get_key_time_error(&files), KeyTimeError::Reversed { .. }));
    }
}

#[test]
fn sparse_rows_scripted_typing_and_isolated_reversals_are_accepted() {
    let cases = [
        create_file(|index| format!("{},{}", index * 60_100, index * 60_100 + 80)),
        create_file(|index| format!("{},{}", index * 2, index * 2 + 1)),
        create_file(|index| format!("{},0", index * 210)),
        create_file(|index| format!("{},{}", index * 210, if index % 4 == 0 { 5 } else { index * 210 + 80 })),
    ];
    for files in cases {
        assert_eq!(format_strokes(&import_files(&files)).len(), 20);
    }
}

#[test]
fn faulty_times_of_one_crowdsourced_participant_do_not_abort_the_import() {
    let rows: String = (1..=20).map(|index| format!("{},{},a\n", index * 210, index * 210 - 80)).collect();
    assert_eq!(format_strokes(&import_files(&[("7.csv", format!("DownTime,UpTime,DownEvent\n{rows}"))])).len(), 20);
}
