use super::*;
use keyprint::dataset::{FileReport, Limits};

fn get_error_with_limits(files: &[(&str, impl AsRef<[u8]>)], limits: Limits) -> String {
    get_import_error(files, Options { limits, ..Options::default() })
}

#[test]
fn error_names_the_exceeded_limit() {
    let table = PLAIN_HEADER.to_owned() + &"a,1,x,5,9\n".repeat(100);
    let archive = [("a.zip", create_zip(&[("a.csv", &table), ("b.csv", &table)]))];
    let defaults = Limits::default();
    assert!(get_error_with_limits(&archive, Limits { max_files: 2, ..defaults }).contains("more than 2 files"));
    assert!(
        get_error_with_limits(&archive, Limits { max_bytes: 1500, ..defaults })
            .contains("more than 1500 bytes uncompressed")
    );
    assert!(get_error_with_limits(&archive, Limits { max_rows: 150, ..defaults }).contains("more than 150 rows"));
    assert!(
        get_error_with_limits(&[(&*("a/".repeat(65) + "k.csv"), &table)], defaults)
            .contains("nested more than 64 deep")
    );
    assert!(
        get_error_with_limits(&[("k.csv", table.clone() + &"x".repeat(300_000))], defaults)
            .contains("line 102 is over 256 kB")
    );
    let nested =
        (0..4).fold(Vec::new(), |inner, depth| create_zip(&[(if depth > 0 { "in.zip" } else { "k.csv" }, inner)]));
    assert!(get_error_with_limits(&[("a.zip", nested)], defaults).contains("zips are nested more than 3 deep"));
}

#[test]
fn zip_bomb_is_rejected() {
    let file = [("a.zip", create_zip(&[("k.csv", vec![b'\n'; 40_000_000])]))];
    assert!(get_error_with_limits(&file, Limits::default()).contains("more than 300 times its size"));
}

#[test]
fn corrupt_zip_gives_an_error_and_no_partial_result() {
    let rows: String = (0..500).map(|row| format!("a,1,x,{},\n", row * 137)).collect();
    let intact = create_zip(&[("k.csv", PLAIN_HEADER.to_owned() + &rows)]);
    let mut flipped = intact.clone();
    flipped[intact.len() / 2] ^= 1;
    for corrupt in [&intact[..intact.len() / 2], &flipped] {
        assert!(get_error_with_limits(&[("a.zip", corrupt)], Limits::default()).contains("is truncated or corrupt"));
    }
}

#[test]
fn report_counts_all_skipped_rows_and_lists_the_first() {
    let report = import_files(&[("k.csv", format!("{PLAIN_HEADER}a,1,x,0,9\n{}", "a,1,x,?,\n".repeat(250)))]).report;
    assert_eq!((report.count_skipped_rows(), report.files[0].skipped_rows.len()), (250, FileReport::MAX_LISTED_ROWS));
    assert_eq!(format_row(report.to_skipped_table().rows.pop().unwrap()), "k.csv 150 more rows were skipped");
}
