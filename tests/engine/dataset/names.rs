//! User and session names that come from paths and from exports.

use super::*;
use keyprint::table::write_csv;

#[test]
fn user_and_session_can_be_parts_of_a_file_or_directory_name() {
    let table = "k,t\nx,5\n";
    let files = [("lab-ann/ann_s1.csv", table), ("lab-ann/ann_s2.csv", table), ("lab-bob/bob_s1.csv", table)];
    for text in ["user=@file:1,session=@file:2,key=k,press=t", "user=@folder:2,session=@file:2,key=k,press=t"] {
        let options = options_with_mappings(&[text]);
        assert_eq!(options.mappings[0].to_string(), text);
        let dataset = try_import_files(&files, options).unwrap();
        assert_eq!(format_strokes(&dataset), ["ann s1 KeyX 5", "ann s2 KeyX 5", "bob s1 KeyX 5"]);
    }
    let error = get_import_error(&files, options_with_mappings(&["user=@file:3,key=k,press=t"]));
    assert!(error.contains("part 3 of \"ann_s1\""), "{error}");
}

#[test]
fn names_that_resemble_formulas_stay_distinct_and_round_trip_through_an_export() {
    let names = ["+ann", "'+ann", "''+ann", "'ann", "-1", "=a", "@a"];
    let rows: String = names.iter().map(|name| format!("{name},{name},1700000000,-mail\n")).collect();
    let original = import_files(&[("c.csv", format!("user,session,time,app\n{rows}"))]);
    assert_eq!(original.users.len(), names.len());

    let mut exported_csv = Vec::new();
    let (columns, rows) = original.export_events();
    write_csv(&mut exported_csv, columns, rows).unwrap();
    assert!(String::from_utf8_lossy(&exported_csv).contains("\n'+ann,'+ann,"));
    assert_eq!(import_files(&[("c.csv", exported_csv)]).users, original.users);
}
