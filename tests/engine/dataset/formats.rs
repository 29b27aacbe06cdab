use super::*;
use keyprint::dataset::{DateOrder, DecimalMark};

const REFERENCE_CSV: &str = "user,session,key,press_ms,release_ms,pressure\n\
    zoë,1,a,1700000000000.5,1700000000090,0.25\nzoë,1,b,1700000000150,1700000000230,0.5\n";

#[test]
fn csv_dialects_and_encodings_give_the_reference_result() {
    let semicolons = REFERENCE_CSV.replace(',', ";").replace('.', ",");
    let encode_utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (header, rows) = REFERENCE_CSV.split_once('\n').unwrap();
    let quoted: String = REFERENCE_CSV.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect();
    let variants: [Vec<u8>; _] = [
        semicolons.clone().into(),
        format!("sep=;\n{}", semicolons.replace("1700000000", "1.700.000.000.")).into(),
        format!("\u{feff}{REFERENCE_CSV}").into(),
        encode_utf16(REFERENCE_CSV.replace(',', "\t").replace('\n', "\r\n")),
        REFERENCE_CSV.replace('\n', "\r").into(),
        REFERENCE_CSV.replace('\n', ",\r\n\r\n,,,,,\n").into(),
        format!("Typing study, 2023\nExported by; lab 4\n\n{REFERENCE_CSV}").into(),
        format!("User,SESSION, Key ,Press (ms),Release ms,Pressure\n{rows}").into(),
        format!("{header}\n,,,ms,ms,\n{rows}Total,2,,3400000000150,3400000000320,\n").into(),
        quoted.into(),
        format!("{header}\nzoë,1,a,1700000000.0005,1700000000.09,0.25\nzoë,1,b,1700000000.15,1700000000.23,0.5\n")
            .into(),
        format!(
            "{header}\nzoë,1,b,2023-11-14T22:13:20.150Z,2023-11-14 23:13:20.230+01:00,0.5\n\
            zoë,1,a,2023-11-14T22:13:20.0005,2023-11-14T22:13:20.09Z,0.25\n"
        )
        .into(),
    ];
    let expected = import_files(&[("k.csv", REFERENCE_CSV)]).users;
    assert_eq!(expected[0].strokes().count(), 2);
    for variant in variants {
        assert_eq!(import_files(&[("k.csv", &variant)]).users, expected, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn all_timestamp_formats_give_the_same_event() {
    let times = "1711556700|1711556700000|1711556700000000|1.7115567e9|2024-03-27T16:25:00Z|2024-03-27 21:55+0530|\
        27/03/2024 16:25|3/27/2024 4:25:00 PM|27.03.2024 16:25:00|2024/03/27 16:25:00 UTC|27 Mar 2024 16:25|March 27, 2024 4:25 pm|27-Mar-2024 16:25|27. 3. 2024, 16:25|\
        3/27/2024, 4:25:00\u{202f}PM|27/03/2024 17:25:00.000 +01:00|27/03/2024T17:25+0100|2024-03-27 4:25PM|\
        3/27/24 4:25 PM|27.03.24 16:25|27-Mar-24 16:25";
    for time in times.split('|') {
        let dataset = import_files(&[("c.csv", format!("user,session,time,app\na,1,\"{time}\",x\n"))]);
        assert_eq!(format_events(&dataset), ["a 1 2024-03-27 16:25:00 x"], "{time}");
    }
}

#[test]
fn ambiguous_date_is_fatal_unless_another_row_or_the_option_resolves_it() {
    let create_files =
        |extra_rows: &str| [("c.csv", format!("user,session,time,app\na,1,01/02/2024 10:00,x\n{extra_rows}"))];
    let error = try_import_files(&create_files(""), Options::default()).unwrap_err().to_string();
    assert!(error.starts_with("c.csv, line 2: time \"01/02/2024 10:00\"") && error.contains("date order"), "{error}");
    assert_eq!(format_events(&import_files(&create_files("a,1,13/02/2024 10:00,x\n")))[0], "a 1 2024-02-01 10:00:00 x");
    let options = Options { date_order: Some(DateOrder::MonthFirst), ..Options::default() };
    assert_eq!(format_events(&try_import_files(&create_files(""), options).unwrap()), ["a 1 2024-01-02 10:00:00 x"]);
}

#[test]
fn ambiguous_number_is_fatal_unless_the_option_resolves_it() {
    let file = [("k.csv", "user;session;key;press_ms;release_ms\na;1;x;950;1.020\n")];
    let error = try_import_files(&file, Options::default()).unwrap_err().to_string();
    assert!(error.contains("could be 1.02 or 1020: set the decimal mark"), "{error}");
    let options = Options { decimal_mark: Some(DecimalMark::Comma), ..Options::default() };
    assert_eq!(format_strokes(&try_import_files(&file, options).unwrap()), ["a 1 KeyX 950 1020"]);
}

#[test]
fn number_that_contradicts_the_decimal_mark_option_is_fatal() {
    let with_mark = |mark| Options {
        decimal_mark: Some(mark),
        ..options_with_mappings(&["user=person,key=button,press=down,release=up"])
    };
    let error = get_import_error(&load_fixture("contradicts-decimal-mark.csv"), with_mark(DecimalMark::Comma));
    assert!(
        error.contains("line 4: down \"1000.235\" contradicts the setting that the decimal mark is comma"),
        "{error}"
    );
    let error = get_import_error(&[("k.csv", "person;button;down;up\nu;a;0,5;0,6\n")], with_mark(DecimalMark::Point));
    assert!(error.contains("line 2: down \"0,5\" contradicts the setting that the decimal mark is point"), "{error}");
}

#[test]
fn date_order_option_applies_to_every_numeric_format_and_a_contradiction_is_fatal() {
    let import_date = |date: &str, date_order| {
        let files = [("c.csv", format!("user,session,time,app\na,1,{date} 4:05,x\n"))];
        try_import_files(&files, Options { date_order, ..Options::default() }).map(|dataset| format_events(&dataset))
    };
    for date in ["03.04.2024", "03/04/2024", "03-04-2024", "3/4/24", "3.4.24"] {
        assert_eq!(import_date(date, Some(DateOrder::MonthFirst)).unwrap(), ["a 1 2024-03-04 04:05:00 x"]);
        assert_eq!(import_date(date, Some(DateOrder::DayFirst)).unwrap(), ["a 1 2024-04-03 04:05:00 x"]);
    }
    assert_eq!(import_date("03.04.2024", None).unwrap(), ["a 1 2024-04-03 04:05:00 x"]);
    let error = import_date("27/03/2024", Some(DateOrder::MonthFirst)).unwrap_err().to_string();
    assert!(error.contains("contradicts the setting that the date order is mdy"), "{error}");
}

#[test]
fn rounded_times_are_rejected() {
    let keys = [("k.csv", PLAIN_HEADER.to_owned() + &"a,1,x,1.70413E+12,1.70413E+12\n".repeat(9))];
    assert!(try_import_files(&keys, Options::default()).unwrap_err().to_string().contains("rounded"));
    let context = import_files(&[("c.csv", "user,time,app\na,1.70413E+12,x\n")]);
    assert!(context.report.file_errors().any(|(_, error)| error.to_string().contains("rounded")));
}

#[test]
fn duplicate_column_is_rejected() {
    let file = [("k.csv", "user,session,key,Key,press_ms,release_ms\na,1,x,y,0,9\n")];
    assert!(
        try_import_files(&file, Options::default()).unwrap_err().to_string().contains("two columns are named \"key\"")
    );
}

#[test]
fn invalid_rows_are_skipped_and_reported_with_file_line_and_reason() {
    let rows = "a,1,x,0,80\n\na,1,x,#REF!,9\n,1,x,5,9\na,1,x,100,5,180,5\na,1,x,7,inf\na,1,y,200,290\n";
    let dataset = import_files(&[("k.csv", [PLAIN_HEADER, rows].concat())]);
    assert_eq!(format_strokes(&dataset), ["a 1 KeyX 0 80", "a 1 KeyY 200 290"]);
    let expected = [
        "k.csv 4 press_ms \"#REF!\" is not a number",
        "k.csv 5 the user is empty",
        "k.csv 6 the row has 7 fields for 5 columns",
        "k.csv 7 release_ms \"inf\" is not a number",
    ];
    assert_eq!(dataset.report.to_skipped_table().rows.into_iter().map(format_row).collect::<Vec<_>>(), expected);
}

#[test]
fn names_that_differ_only_in_an_invalid_byte_are_rejected_and_never_merged() {
    for (rows, role) in
        [(b"Zo\xeb,1,a,0,9\nZo\xe9,1,a,0,9\n", "user"), (b"1,Zo\xeb,a,0,9\n1,Zo\xe9,a,0,9\n", "session")]
    {
        let error = get_import_error(&[("k.csv", [PLAIN_HEADER.as_bytes(), rows].concat())], Options::default());
        assert!(error.starts_with(&format!("k.csv, line 2: {role} \"Zo\u{fffd}\" is not valid UTF-8")), "{error}");
    }
}

#[test]
fn invalid_bytes_in_a_key_or_in_a_corrupt_row_are_not_fatal() {
    let file = [PLAIN_HEADER.as_bytes(), b"a,1,\xe9,0,90\ncaf\xe9 au lait\na,1,x,200,290\n"].concat();
    assert_eq!(format_strokes(&import_files(&[("k.csv", file)])), ["a 1 Other 0 90", "a 1 KeyX 200 290"]);
}
