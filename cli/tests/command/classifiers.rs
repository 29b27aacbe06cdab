//! `keyprint classifiers`.

use crate::{create_temp_directory, run_keyprint};

fn simulate_users(user_count: usize) -> tempfile::TempDir {
    let csv = run_keyprint(".", &format!("simulate --users {user_count} --sessions 1 --keys 200 --format csv")).stdout;
    create_temp_directory(&[("typing.csv", &csv)])
}

#[test]
fn prints_six_metrics_for_seven_classifiers_deterministically() {
    let directory = simulate_users(4);
    let run_command = || run_keyprint(&directory, "classifiers typing.csv --users 3 --format csv").stdout;
    let stdout = run_command();
    assert!(stdout.starts_with("classifier,accuracy,precision,recall,f1,auc,mcc,"), "{stdout}");
    let rows: Vec<Vec<&str>> = stdout.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), ["rfc", "etc", "gbc", "knn", "svm", "nb", "cart"]);
    assert!(rows.iter().flat_map(|row| &row[1..]).all(|cell| cell.parse::<f64>().unwrap().abs() <= 1.0));
    assert_eq!(run_command(), stdout);
}

#[test]
fn each_table_has_the_expected_row_count_with_any_folds_features_and_kernel() {
    let directory = simulate_users(2);
    let tables = [
        ("paper --folds time", 42),
        ("users --features scaled", 14),
        ("importances --kernel linear", 4),
        ("anova --kernel polynomial", 6),
        ("tukey --kernel sigmoid", 6 * 21),
        ("folds", 7),
        ("voting", 8),
        ("timings", 3),
    ];
    for (table, expected_row_count) in tables {
        let output = run_keyprint(&directory, &format!("classifiers typing.csv --format csv --show {table}"));
        assert_eq!(output.stdout.lines().count(), 1 + expected_row_count, "{table}: {}", output.stderr);
    }
}

#[test]
fn single_user_is_rejected_with_the_cause() {
    let output = run_keyprint(simulate_users(1), "classifiers typing.csv");
    assert!(
        !output.is_success && output.stdout.is_empty() && output.stderr.contains("two or more people"),
        "{}",
        output.stderr
    );
}
