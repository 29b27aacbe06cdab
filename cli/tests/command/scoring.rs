//! `keyprint score` and `keyprint train`.

use super::{create_temp_directory, run_keyprint};

/// The plain CSV of simulated typists.
fn simulate_csv(users: usize, sessions: usize, keys: usize) -> String {
    run_keyprint(".", &format!("simulate --users {users} --sessions {sessions} --keys {keys} --likeness 0")).stdout
}

/// Each user's first session to enrol on, and the second as a probe.
fn write_enrolment_and_probes() -> tempfile::TempDir {
    let all = simulate_csv(3, 2, 300);
    let get_session = |line: &str| line.split(',').nth(1).unwrap().to_owned();
    let first = get_session(all.lines().nth(1).unwrap());
    let select_rows = |is_enrolment: bool| {
        let lines =
            all.lines().enumerate().filter(|(index, line)| *index == 0 || (get_session(line) == first) == is_enrolment);
        lines.map(|(_, line)| format!("{line}\n")).collect::<String>()
    };
    create_temp_directory(&[("enrol.csv", &select_rows(true)), ("probe.csv", &select_rows(false))])
}

fn parse_rows(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

#[test]
fn genuine_trials_score_highest_and_are_the_only_matches() {
    let directory = write_enrolment_and_probes();
    for method in ["adaptive", "paper"] {
        let run = run_keyprint(
            &directory,
            &format!("score --enrol enrol.csv --probe probe.csv --format csv --method {method}"),
        );
        assert!(run.stdout.starts_with("claimed,user,session,score,match,reason\n"), "{}", run.stderr);
        let rows = parse_rows(&run.stdout);
        assert_eq!(rows.len(), 9);
        for genuine in rows.iter().filter(|row| row[0] == row[1]) {
            let parse_score = |row: &[&str]| row[3].parse::<f64>().unwrap();
            assert!(
                rows.iter().all(|row| row[1] != genuine[1] || parse_score(row) <= parse_score(genuine)),
                "{}",
                run.stdout
            );
        }
        if method == "adaptive" {
            assert!(rows.iter().all(|row| (row[4] == "true") == (row[0] == row[1])), "{}", run.stdout);
        }
    }
}

#[test]
fn too_short_probe_has_no_score_and_no_match() {
    let directory =
        create_temp_directory(&[("enrol.csv", &simulate_csv(1, 1, 300)), ("probe.csv", &simulate_csv(1, 1, 5))]);
    let run = run_keyprint(&directory, "score --enrol enrol.csv --probe probe.csv --format csv");
    assert_eq!(parse_rows(&run.stdout)[0][3..], ["", "false", "probe:too-short"]);
}

/// Changes the `key`, `press_ms` and `release_ms` of the row at an index.
type RowTransform = fn(usize, &str, f64, f64) -> (&str, f64, f64);

fn transform_csv(csv: &str, transform: RowTransform) -> String {
    // Each user's times start at zero, since the reader recognises the unit of Unix times.
    let mut start_times = std::collections::HashMap::new();
    let format_row = |(index, row): (usize, Vec<&str>)| {
        let [press, release]: [f64; 2] = [row[3], row[4]].map(|time| time.parse().unwrap());
        let start_time = *start_times.entry(row[0].to_owned()).or_insert(press);
        let (key, press, release) = transform(index, row[2], press - start_time, release - start_time);
        format!("{},{},{key},{press},{release}\n", row[0], row[1])
    };
    let rows: String = parse_rows(csv).into_iter().enumerate().map(format_row).collect();
    format!("user,session,key,press_ms,release_ms\n{rows}")
}

/// Writes `corrupt-enrol.csv` and `corrupt-probe.csv` next to the valid files.
fn write_corrupt_files(transform: RowTransform) -> tempfile::TempDir {
    let directory = write_enrolment_and_probes();
    for name in ["enrol.csv", "probe.csv"] {
        let csv = std::fs::read_to_string(directory.path().join(name)).unwrap();
        std::fs::write(directory.path().join(format!("corrupt-{name}")), transform_csv(&csv, transform)).unwrap();
    }
    directory
}

#[test]
fn timing_fault_fails_in_the_enrolment_and_is_a_reason_in_a_probe() {
    let cases: [(&str, &str, RowTransform); 3] = [
        ("wrong-time-unit", "appear to be in seconds", |_, key, press, release| {
            (key, press / 1000.0, release / 1000.0)
        }),
        ("release-before-press", "before their presses", |_, key, press, release| (key, release, press)),
        ("coarse-clock", "clock", |_, key, press, release| (key, press - press % 100.0, release - release % 100.0)),
    ];
    for (code, message, transform) in cases {
        let directory = write_corrupt_files(transform);
        for method in ["adaptive", "paper"] {
            let run_score = |files| run_keyprint(&directory, &format!("score {files} --format csv --method {method}"));
            let run = run_score("--enrol corrupt-enrol.csv --probe corrupt-probe.csv");
            assert!(!run.is_success && run.stdout.is_empty() && run.stderr.contains(message), "{code}: {}", run.stderr);

            let run = run_score("--enrol enrol.csv --probe corrupt-probe.csv");
            if code == "coarse-clock" {
                let rows = parse_rows(&run.stdout);
                let expected = ["", "false", "probe:coarse-clock"];
                assert!(rows.len() == 9 && rows.iter().all(|row| row[3..] == expected), "{}{}", run.stdout, run.stderr);
            } else {
                // The reader refuses a whole file with such times.
                assert!(
                    !run.is_success && run.stdout.is_empty() && run.stderr.contains(message),
                    "{code}: {}",
                    run.stderr
                );
            }
        }
    }
}

#[test]
fn all_zero_times_fail_with_the_column_name() {
    let directory = write_corrupt_files(|_, key, _, _| (key, 0.0, 0.0));
    for files in ["--enrol corrupt-enrol.csv --probe probe.csv", "--enrol enrol.csv --probe corrupt-probe.csv"] {
        let run = run_keyprint(&directory, &format!("score {files}"));
        assert!(!run.is_success && run.stdout.is_empty() && run.stderr.contains("press_ms"), "{}", run.stderr);
    }
}

#[test]
fn one_users_timing_fault_is_a_reason_and_the_others_are_scored() {
    let directory = write_corrupt_files(|index, key, press, release| {
        if index < 300 { (key, press - press % 100.0, release - release % 100.0) } else { (key, press, release) }
    });
    let run = run_keyprint(&directory, "score --enrol corrupt-enrol.csv --probe probe.csv --format csv");
    let rows = parse_rows(&run.stdout);
    assert!(rows[..3].iter().all(|row| row[3..] == ["", "false", "enrolment:coarse-clock"]), "{}", run.stdout);
    assert!(rows[3..].iter().all(|row| !row[3].is_empty() && row[5].is_empty()), "{}", run.stdout);
}

#[test]
fn other_issues_give_a_score_and_a_reason_but_no_match() {
    let cases: [(&str, RowTransform); 3] = [
        ("unknown-keys", |_, _, press, release| ("Other", press, release)),
        ("unusual-text", |index, _, press, release| (["Digit1", "Digit7", "Digit4"][index % 3], press, release)),
        ("machine-regular", |index, key, _, _| (key, 150.0 * index as f64, 150.0 * index as f64 + 80.0)),
    ];
    for (code, transform) in cases {
        let directory = write_corrupt_files(transform);
        for method in ["adaptive", "paper"] {
            for (files, expected) in [
                ("--enrol corrupt-enrol.csv --probe probe.csv", format!("enrolment:{code}")),
                ("--enrol enrol.csv --probe corrupt-probe.csv", format!("probe:{code}")),
                ("--enrol corrupt-enrol.csv --probe corrupt-probe.csv", format!("enrolment:{code} probe:{code}")),
            ] {
                let run = run_keyprint(&directory, &format!("score {files} --format csv --method {method}"));
                let rows = parse_rows(&run.stdout);
                let is_expected =
                    |row: &Vec<&str>| row[3].parse::<f64>().unwrap() < 3.4 && row[4..] == ["false", &expected];
                assert!(rows.len() == 9 && rows.iter().all(is_expected), "{}{}", run.stdout, run.stderr);
            }
        }
    }
}

#[test]
fn enrolment_used_as_its_own_probe_is_reported_as_a_replay() {
    let directory = write_enrolment_and_probes();
    for method in ["adaptive", "paper"] {
        let run = run_keyprint(
            &directory,
            &format!("score --enrol enrol.csv --probe enrol.csv --format csv --method {method}"),
        );
        let genuine_rows: Vec<_> = parse_rows(&run.stdout).into_iter().filter(|row| row[0] == row[1]).collect();
        assert_eq!(genuine_rows.len(), 3);
        assert!(genuine_rows.iter().all(|row| row[4..] == ["false", "probe:replayed-timing"]), "{}", run.stdout);
    }
}

#[test]
fn unreadable_file_fails_with_its_option_and_name() {
    let directory =
        create_temp_directory(&[("enrol.csv", &simulate_csv(1, 1, 300)), ("notes.csv", "milk,eggs\n1,2\n")]);
    let run = run_keyprint(&directory, "score --enrol enrol.csv --probe notes.csv");
    assert!(
        !run.is_success && run.stdout.is_empty() && run.stderr.contains("--probe") && run.stderr.contains("notes.csv"),
        "{}",
        run.stderr
    );
}

#[test]
fn score_accepts_a_model_from_train() {
    let directory =
        create_temp_directory(&[("many.csv", &simulate_csv(100, 1, 400)), ("few.csv", &simulate_csv(3, 1, 800))]);
    let run = run_keyprint(&directory, "train many.csv --held-out few.csv --out model --steps 2");
    assert!(run.is_success, "{}", run.stderr);
    let run_score =
        |model: &str| run_keyprint(&directory, &format!("score --enrol few.csv --probe few.csv --format csv{model}"));
    let trained = run_score(" --model model/default.safetensors");
    assert!(parse_rows(&trained.stdout).len() == 9 && trained.stdout != run_score("").stdout, "{}", trained.stderr);

    let run = run_keyprint(&directory, "train few.csv --held-out few.csv --out model");
    assert!(!run.is_success && run.stderr.contains("needs 96 typists"), "{}", run.stderr);
}
