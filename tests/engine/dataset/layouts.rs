use super::*;

#[test]
fn plain_csv_accepts_codes_names_characters_and_missing_releases() {
    let rows = "a,1,KeyH,0,90\na,1,space,100,\na,1, ,200,NaN\na,1,\",\",300,380\na,1,\",400,470\na,1,字,500,560\n";
    let keys = ["KeyH 0 90", "Space 100", "Space 200", "Comma 300 380", "Quote 400 470", "Other 500 560"];
    assert_eq!(
        format_strokes(&import_files(&[("a.csv", [PLAIN_HEADER, rows].concat())])),
        keys.map(|key| format!("a 1 {key}"))
    );
}

#[test]
fn klicke_merges_auto_repeat_and_ignores_mouse_rows_in_both_layouts() {
    let rows = [(5, 90, "Leftclick"), (100, 100, "Shift"), (150, 230, "\\\"\""), (300, 800, "Backspace")];
    let rows = [&rows[..], &[(800, 833, "Backspace"), (833, 860, "Backspace"), (990, 1050, "Backspace")]].concat();
    let reduced_rows: String = rows.iter().map(|(down, up, key)| format!("{down},{up},\"{key}\"\n")).collect();
    let published_rows: String =
        rows.iter().map(|(down, up, key)| format!("\"1\",{down},{up},\"{key}\",\"x\"\r\n")).collect();
    let expected = ["ShiftLeft 100 100", "Quote 150 230", "Backspace 300 860", "Backspace 990 1050"];
    let headers = ["DownTime,UpTime,DownEvent\n", "\"\",\"DownTime\",\"UpTime\",\"DownEvent\",\"Activity\"\r\n"];
    for (header, rows) in headers.into_iter().zip([reduced_rows, published_rows]) {
        let dataset = import_files(&[("dev/77.csv", header.to_owned() + &rows)]);
        assert_eq!(format_strokes(&dataset), expected.map(|key| format!("77 77 {key}")));
        assert_eq!(dataset.report.count_skipped_rows(), 0);
    }
}

#[test]
fn aalto_is_sorted_by_time_and_accepts_bare_quotes_and_invalid_bytes() {
    let file = b"PARTICIPANT_ID\tTEST_SECTION_ID\tSENTENCE\tUSER_INPUT\tKEYSTROKE_ID\tPRESS_TIME\tRELEASE_TIME\tLETTER\tKEYCODE\n\
        9\t1\t\"Oh, no\tOh\"\t8e+05\t1500000090200\t1500000090280\t\"\t222\n\
        9\t1\tOh\xe9\tOh\t2\t1500000090000\t1.5000000901e+12\t\t16\n\
        9\t1\tbroken\n\
        9\t2\tHi\tHi\t3\t1500000000000\t1500000000070\t\"\t72\n";
    let dataset = import_files(&[("9_keystrokes.txt", file)]);
    let expected = [
        "9 2 KeyH 1500000000000 1500000000070",
        "9 1 ShiftLeft 1500000090000 1500000090100",
        "9 1 Quote 1500000090200 1500000090280",
    ];
    assert_eq!(format_strokes(&dataset), expected);
    assert_eq!(
        dataset.report.to_skipped_table().rows.into_iter().map(format_row).collect::<Vec<_>>(),
        ["9_keystrokes.txt 4 PRESS_TIME is empty"]
    );
}

#[test]
fn bbmas_pairs_downs_with_ups_through_rollover_repeats_and_orphans() {
    let file = "EID,key,direction,time\n0,x,1,5\n1,T,0,100\n2,T,0,130\n3,h,0,160\n4,t,1,190\n5,h,1,240\n";
    assert_eq!(
        format_strokes(&import_files(&[("User3.csv", file)])),
        ["User3 User3 KeyT 100 190", "User3 User3 KeyH 160 240"]
    );
}

#[test]
fn monaco_users_with_the_same_number_in_different_files_are_distinct() {
    let free = ("free_text.csv", "user,session,keyname,timepress,timerelease\n0,0,period,0,80\n");
    let mobile = ("mobile.csv", "user,session,keyname,timepress,timerelease,pressure,x\n0,0,9,0,60,0.5,1\n");
    assert_eq!(format_strokes(&import_files(&[free])), ["0 0 Period 0 80"]);
    assert_eq!(
        format_strokes(&import_files(&[free, mobile])),
        ["free_text/0 0 Period 0 80", "mobile/0 0 Digit9 0 60 0.5000"]
    );
}

#[test]
fn mobikey_sets_after_break_on_each_repetition() {
    let file = "UserId, DeviceId, SessionId, Key, DownTime, UpTime, Pressure, Repetition\n\
        5, X, 0, k, 100, 190, 0.25, 0\n5, X, 0, 123?, 400, 470, 1.1, 0\n5, X, 0, k, 9000, 9090, 0.5, 1\n";
    let dataset = import_files(&[("lab/Keystrokes.csv", file)]);
    assert_eq!(
        format_strokes(&dataset),
        ["5 0 KeyK 100 190 0.2500", "5 0 ShiftLeft 400 470 1.0000", "5 0 KeyK 9000 9090 0.5000"]
    );
    assert_eq!(dataset.users[0].strokes().map(|stroke| stroke.after_break).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn hmog_is_sorted_joined_with_pressure_and_read_from_nested_zips() {
    let keys = "1400000000290,1290,7,1,-5,0\n1400000000000,1000,7,0,104,0\n1400000000200,1200,7,0,-5,0\n\
        1400000000080,1080,7,1,104,0\n1400000000400,1400,7,1,105,0\n";
    let touches = "1400000000000,1000,7,1,0,0,5,5,0.75,0.1,0\n1400000000080,1080,7,1,0,1,5,5,0.25,0.1,0\n";
    let user =
        create_zip(&[("42/42_session_3/KeyPressEvent.csv", keys), ("42/42_session_3/TouchEvent_im.csv", touches)]);
    let dataset = import_files(&[("hmog.zip", create_zip(&[("public/42.zip", user), ("__MACOSX/._42.zip", vec![0])]))]);
    assert_eq!(
        format_strokes(&dataset),
        ["42 42_session_3 KeyH 1000 1080 0.7500", "42 42_session_3 Backspace 1200 1290"]
    );
    assert_eq!(dataset.users[0].sessions[0].start.0, 1_400_000_000);
    assert_eq!((dataset.report.list_layouts(), dataset.report.files.len()), (vec!["HMOG"], 2));
}

#[test]
fn file_with_no_data_reports_its_error() {
    let cases: [(&str, &[u8], &str); _] = [
        ("a.csv", b"", "the file is empty"),
        ("a.csv", PLAIN_HEADER.as_bytes(), "a header but no rows"),
        ("a.csv", b"user,session,key,press_ms\na,1,x,5\n", "has no column release_ms"),
        ("a.csv", b"user,session,key,press_ms,release_ms\na,1,x,soon,5\n", "line 2: press_ms \"soon\" is not a number"),
        ("a.xlsx", b"PK\x03\x04\0\0\0", "save the sheet as CSV"),
        (
            "Records.json",
            b"{\"locations\": [{\n  \"latitudeE7\": 480000000\n}]}",
            "is JSON, which is not supported: convert it to CSV",
        ),
        (
            "log.txt",
            b"[{\"key\": \"a\", \"down\": 5, \"up\": 90},\n{\"key\": \"b\", \"down\": 95, \"up\": 190}]",
            "is JSON",
        ),
        ("track.gpx", b"<gpx></gpx>", "is XML"),
        ("aware.db", b"SQLite format 3\0", "is an SQLite database"),
        ("a.png", b"\x89PNG\0\0\0\r", "not text"),
        ("README", b"Typing data, collected in 2020.\nPlease cite us, and write\nif you use it.\n", "not a table"),
    ];
    for (path, content, expected_message) in cases {
        let dataset = import_files(&[(path, content)]);
        let (_, error) = dataset.report.file_errors().next().unwrap();
        assert!(dataset.users.is_empty() && error.to_string().contains(expected_message), "{error}");
    }
}
