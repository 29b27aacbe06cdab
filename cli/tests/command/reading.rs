use super::{create_temp_directory, run_keyprint};
use std::fs::File;
use std::process::Command;

const KEYSTROKE_CSV: &str = "user,session,key,press_ms,release_ms\nann,1,a,0,80\nann,1,b,oops,9\nann,2,c,0,70\n";

#[test]
fn directory_is_read_recursively_and_skipped_rows_go_to_stderr() {
    let context = "user,time,wifi\nbob,2024-05-01T10:00:00Z,home\n";
    let hidden = "user,time,wifi\nghost,2024-05-01T10:00:00Z,home\n";
    let directory = create_temp_directory(&[
        ("set/k.csv", KEYSTROKE_CSV),
        ("set/in/c.csv", context),
        ("set/.old/c.csv", hidden),
        ("set/LICENSE", "MIT"),
    ]);
    let run = run_keyprint(&directory, "inspect set --format csv");
    assert_eq!(run.stdout, "channel,users,sessions,records\nkeystroke,1,2,2\nwifi,1,1,1\nall,2,3,3\n");
    assert!(run.stderr.contains("skipped set/k.csv, line 3: press_ms \"oops\" is not a number"), "{}", run.stderr);
    let skipped: serde_json::Value =
        serde_json::from_str(&run_keyprint(&directory, "inspect set --skipped --format json").stdout).unwrap();
    assert_eq!(
        (&skipped[0]["file"], &skipped[0]["line"], &skipped[1]["line"]),
        (&"set/LICENSE".into(), &().into(), &3.into())
    );
}

#[test]
fn named_file_with_no_data_is_an_error_even_with_a_valid_file() {
    let directory = create_temp_directory(&[("k.csv", KEYSTROKE_CSV), ("empty.csv", "")]);
    for (path, expected_message) in
        [("empty.csv", "empty.csv: the file is empty"), ("absent.csv", "absent.csv can't be read")]
    {
        let run = run_keyprint(&directory, &format!("convert k.csv {path}"));
        assert!(!run.is_success && run.stdout.is_empty() && run.stderr.contains(expected_message), "{}", run.stderr);
    }
}

#[test]
fn proposed_mapping_reads_the_file() {
    let directory =
        create_temp_directory(&[("lab.csv", "Subject;Char;Down (s);Up (s)\nP1;h;0,5;0,59\nP1;i;0,71;0,8\n")]);
    let failed_run = run_keyprint(&directory, "inspect lab.csv");
    assert!(!failed_run.is_success && failed_run.stderr.contains("0,71"), "{}", failed_run.stderr);
    let mapping = failed_run.stderr.split('\'').nth(1).unwrap();
    let run = run_keyprint(&directory, &format!("convert lab.csv --map {mapping}"));
    assert_eq!(run.stdout, "user,session,key,press_ms,release_ms\nP1,lab,KeyH,500,590\nP1,lab,KeyI,710,800\n");
}

#[test]
fn output_escapes_formulas_and_control_characters() {
    let rows = "user,session,key,press_ms,release_ms\n=1+1,\x1b[2J,a,-5,80\n@x,1,a,\x1b]0;t\x07,9\n";
    let run = run_keyprint(create_temp_directory(&[("k.csv", rows)]), "convert k.csv");
    assert!(run.stdout.ends_with("'=1+1,\\u{1b}[2J,KeyA,-5,80\n"), "{}", run.stdout);
    assert!(run.stderr.contains("\\u{1b}]0;t") && !run.stderr.contains('\x1b'), "{}", run.stderr);
}

#[test]
fn simulated_files_are_seeded_and_join_into_four_channels() {
    let run_simulate = |flags| run_keyprint(".", &format!("simulate --users 3 --sessions 4 --keys 10 {flags}")).stdout;
    let (keys, context) = (run_simulate("--seed 2"), run_simulate("--seed 2 --context"));
    assert!(keys == run_simulate("--seed 2") && keys != run_simulate("--seed 3"));
    let directory = create_temp_directory(&[("k.csv", &keys), ("c.csv", &context)]);
    assert!(run_keyprint(&directory, "study . --format csv").stdout.ends_with(",simulated\n"));
    let summary = run_keyprint(&directory, "inspect . --format csv").stdout;
    assert!(summary.contains("keystroke,3,12,120\n") && summary.contains("all,3,12,") && summary.lines().count() == 6);
}

#[test]
fn hyphen_reads_standard_input() {
    let directory = create_temp_directory(&[("k.csv", KEYSTROKE_CSV), ("empty.csv", "")]);
    let convert_stdin = |file_name: &str| {
        let stdin = File::open(directory.path().join(file_name)).unwrap();
        Command::new(env!("CARGO_BIN_EXE_keyprint")).args(["convert", "-"]).stdin(stdin).output().unwrap()
    };
    assert_eq!(convert_stdin("k.csv").stdout, run_keyprint(&directory, "convert k.csv").stdout.as_bytes());
    assert_eq!(convert_stdin("empty.csv").stderr, b"error: stdin: the file is empty\n");
}

#[test]
fn fixtures_that_could_be_misread_fail_with_their_cause_and_no_proposal() {
    let cases = [
        ("seconds-as-milliseconds.csv", "the times in press_ms appear to be in seconds"),
        ("swapped-times.csv", "releases come before their presses"),
        ("direction-with-suffix.csv", "the mapping needs a key"),
        (
            "contradicts-decimal-mark.csv --decimal-mark comma --map user=person,key=button,press=down,release=up",
            "line 4: down \"1000.235\" contradicts the setting that the decimal mark is comma",
        ),
    ];
    for (arguments, expected_message) in cases {
        let run = run_keyprint(
            concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/import"),
            &format!("convert {arguments}"),
        );
        assert!(
            !run.is_success && run.stderr.contains(expected_message) && !run.stderr.contains("--map"),
            "{}",
            run.stderr
        );
    }
}
