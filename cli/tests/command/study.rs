//! `keyprint study`.

use crate::{create_temp_directory, run_keyprint};

fn simulate_recordings(user_count: usize, key_count: usize) -> tempfile::TempDir {
    let arguments = format!("simulate --users {user_count} --sessions 1 --keys {key_count} --format csv");
    create_temp_directory(&[("typing.csv", &run_keyprint(".", &arguments).stdout)])
}

#[test]
fn fused_scores_equal_the_keystroke_scores_if_there_is_no_other_channel() {
    let directory = simulate_recordings(6, 200);
    for method in ["adaptive", "paper"] {
        let output = run_keyprint(&directory, &format!("study typing.csv --sessions 3 --scores {method} --format csv"));
        let rows: Vec<Vec<&str>> = output.stdout.lines().map(|line| line.split(',').collect()).collect();
        assert!(rows.len() > 100, "{}", output.stderr);
        assert_eq!((rows[0][3], rows[0][7]), ("keystroke", "fused"));
        assert!(rows[1..].iter().all(|row| row[3] == row[7]), "{}", output.stdout);
    }
}

#[test]
fn users_with_too_few_keys_are_rejected_with_the_cause() {
    let output = run_keyprint(simulate_recordings(4, 12), "study typing.csv");
    assert!(!output.is_success && output.stdout.is_empty());
    assert!(
        output.stderr.contains("20 or more keys each") && output.stderr.contains("found 0 of 4"),
        "{}",
        output.stderr
    );
}
