use super::*;
use keyprint::dataset::{FileError, Mapping};

#[test]
fn unknown_table_gets_a_preview_and_a_valid_proposal() {
    let file = "Lab export\n\nSubject;Trial;Button;KeyDown (s);KeyUp (s);Note\nP1;1;h;0,5;0,59;\nP1;1;i;0,71;0,8;ok\n";
    let report = import_files(&[("a.csv", file), ("b.csv", file)]).report;
    let [preview] = &report.unmapped_tables[..] else { panic!("{report:?}") };
    assert_eq!((preview.file_count, preview.rows[0].join("|")), (2, "P1|1|h|0,5|0,59|".into()));
    assert_eq!(format_strokes(&import_with_proposals(&[("a.csv", file)])), ["P1 1 KeyH 500 590", "P1 1 KeyI 710 800"]);
}

#[test]
fn headerless_key_event_log_is_mapped_by_column_number() {
    let file = "H KeyDown 63578429792000\nI KeyDown 63578429792100\nH KeyUp 63578429792120\nI KeyUp 63578429792190\n";
    let expected = ["ann ann KeyH 63578429792000 63578429792120", "ann ann KeyI 63578429792100 63578429792190"];
    assert_eq!(format_strokes(&import_with_proposals(&[("ann.txt", file)])), expected);
}

#[test]
fn session_directories_with_sensor_files_give_all_four_channels() {
    let dataset = import_with_proposals(&[
        ("set/ann/s1/wifi.csv", "ts,name\n1700000000,home\n"),
        ("set/ann/s1/apps.csv", "ts,name\n1700000001,mail\n"),
        ("set/ann/s1/gps.csv", "1700000002,40.5,-3.5\n"),
        ("set/ann/s1/keys.csv", "char,down,dwell\nh,1700000003.0,90\ni,1700000003.2,80\n"),
        ("set/bob/s7/wifi.csv", "ts,name\n1700000100,office\n"),
    ]);
    assert_eq!(
        format_strokes(&dataset),
        ["ann s1 KeyH 1700000003000 1700000003090", "ann s1 KeyI 1700000003200 1700000003280"]
    );
    assert_eq!(dataset.channels().len(), 4);
    assert_eq!(format_events(&dataset).last().unwrap(), "bob s7 2023-11-14 22:15:00 office");
}

#[test]
fn numeric_direction_requires_a_down_value() {
    let file = [("a.csv", "k,d,t\nx,1,0\nx,0,80\n")];
    let mapping = "user=@file,key=k,direction=d,time=t";
    assert!(try_import_files(&file, options_with_mappings(&[mapping])).unwrap_err().to_string().contains("down=0"));
    assert_eq!(
        format_strokes(&try_import_files(&file, options_with_mappings(&[&format!("{mapping},down=1")])).unwrap()),
        ["a a KeyX 0 80"]
    );
}

#[test]
fn serial_dates_require_the_days_unit() {
    let file = [("c.csv", "user,time,app\na,45378.75,x\n")];
    assert!(import_files(&file).report.file_errors().any(|(_, error)| error.to_string().contains("give its unit")));
    let dataset = try_import_files(&file, options_with_mappings(&["user=user,time=time,app=app,unit=days"])).unwrap();
    assert_eq!(format_events(&dataset), ["a 2024-03-27 18:00:00 2024-03-27 18:00:00 x"]);
}

#[test]
fn missing_mapped_column_is_reported() {
    let dataset =
        try_import_files(&[("a.csv", "who,k,t\na,x,5\n")], options_with_mappings(&["user=who,key=k,press=when"]))
            .unwrap();
    let expected = FileError::MissingMappedColumns { columns: vec!["when".into()] };
    assert_eq!(Vec::from_iter(dataset.report.file_errors()), [("a.csv", &expected)]);
}

#[test]
fn invalid_mapping_error_names_the_cause() {
    let cases = [
        ("key=k,press=t", "needs a user"),
        ("user=u,key=k", "time of the press"),
        ("user=u,time=t,latitude=a", "both latitude and longitude"),
        ("user=u,key=@file,press=t", "only the user and the session"),
        ("user=u,key=k,ud_next=f", "needs a hold"),
        ("user=u,key=k,dd_next=f,press=t", "both dd_next and press"),
        ("user=u,colour=c", "the roles are"),
        ("user=#0", "#1 for the first column"),
        ("user", "ROLE=COLUMN"),
    ];
    for (text, expected_message) in cases {
        let error = text.parse().and_then(|mapping: Mapping| mapping.validate()).unwrap_err().to_string();
        assert!(error.contains(expected_message), "{error}");
    }
}
