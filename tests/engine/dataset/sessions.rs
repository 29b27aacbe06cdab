use super::*;
use keyprint::dataset::Note;

/// Midnight on 2013-04-01 in New York.
const MIDNIGHT: i64 = 1_364_788_800;

/// A CSV table whose rows are a time in minutes after `MIDNIGHT`, followed by the other fields.
fn create_table(header: &str, rows: &[(i64, &str)]) -> String {
    rows.iter()
        .fold(format!("{header}\n"), |text, (minute, fields)| format!("{text}{},{fields}\n", MIDNIGHT + 60 * minute))
}

fn list_session_names(dataset: &Dataset) -> Vec<&str> {
    dataset.sessions().map(|session| session.name.as_str()).collect()
}

#[test]
fn studentlife_sessions_are_unlocked_half_hours_from_when_wifi_and_gps_have_both_started() {
    let gps = create_table("time,network_type,latitude,longitude", &[(40, "wifi,43.7,-72.3,"), (130, ",43.8,-72.3,")]);
    let buildings = [(5, "in[a],"), (35, "near[a; b; ],"), (70, "in[a],"), (100, "in[a],"), (160, "in[c],")];
    let lock = format!("start,end\n{},{}\n", MIDNIGHT + 61 * 60, MIDNIGHT + 150 * 60);
    let dataset = import_files(&[
        ("sensing/gps/gps_u01.csv", &gps),
        ("sensing/gps/gps_u02.csv", &gps),
        ("sensing/phonelock/phonelock_u01.csv", &lock),
        ("sensing/wifi/wifi_u01.csv", &create_table("time,BSSID,freq,level", &[(41, "00:11:22:33:44:55,2412,-60")])),
        ("sensing/wifi_location/wifi_location_u01.csv", &create_table("time,location", &buildings)),
        (
            "app_usage/running_app_u01.csv",
            &create_table("\u{feff}timestamp,RUNNING_TASKS_topActivity_mPackage", &[(1, "x"), (165, "y")]),
        ),
    ]);
    assert_eq!(list_session_names(&dataset), ["2013-04-01 00:30:00", "2013-04-01 01:00:00", "2013-04-01 02:30:00"]);
    let mut observations: Vec<_> = format_events(&dataset).iter().map(|event| event[44..].to_owned()).collect();
    observations.sort();
    assert_eq!(observations, ["43.700000 -72.300000", "in a", "in c", "near a", "near b", "y"]);
    assert!(dataset.report.notes.contains(&Note::StudentLifeUsersExcluded { users: vec!["u02".into()] }));
}

#[test]
fn aware_sessions_run_from_unlock_to_lock() {
    let screen = [(0, "p,1"), (1, "p,3"), (4, "p,0"), (4, "p,2"), (50, "p,1"), (60, "p,3"), (130, "p,2")];
    let apps = create_table(
        "timestamp,device_id,package_name",
        &[(2, "p,mail"), (20, "p,alarm"), (61, "p,maps"), (125, "p,chat")],
    );
    let dataset = import_files(&[
        ("screen.csv", &create_table("timestamp,device_id,screen_status", &screen)),
        ("applications_foreground.csv", &apps),
        ("applications_notifications.csv", &apps.replace("mail", "spam")),
        ("wifi.csv", &create_table("timestamp,device_id,bssid,ssid", &[(3, "p,AA:BB:CC:00:11:22,home")])),
        (
            "locations.csv",
            &create_table("timestamp,device_id,double_latitude,double_longitude", &[(62, "p,1.5,2.5"), (63, "p,0,0")]),
        ),
    ]);
    let expected = [
        "04:01:00 2013-04-01 04:02:00 mail",
        "04:01:00 2013-04-01 04:03:00 aa:bb:cc:00:11:22",
        "05:00:00 2013-04-01 05:01:00 maps",
        "05:00:00 2013-04-01 05:02:00 1.500000 2.500000",
        "05:00:00 2013-04-01 06:05:00 chat",
    ];
    assert_eq!(format_events(&dataset), expected.map(|event| format!("p 2013-04-01 {event}")));
    assert_eq!(dataset.report.notes, [Note::EventsWhileLocked { count: 1 }]);
}

#[test]
fn session_column_overrides_locks_and_joins_keystrokes_with_context() {
    let context =
        create_table("time,user,session,app,screen", &[(0, "a,s1,,unlock"), (1, "a,s1,,lock"), (90, "a,s1,mail,")]);
    let dataset = import_files(&[("c.csv", context), ("k.csv", format!("{PLAIN_HEADER}a,s1,x,0,80\n"))]);
    assert_eq!(
        (list_session_names(&dataset), format_events(&dataset).len(), format_strokes(&dataset).len()),
        (vec!["s1"], 1, 1)
    );
}

#[test]
fn events_with_no_session_join_the_concurrent_typing_session() {
    let keys = format!("{PLAIN_HEADER}a,s1,x,{MIDNIGHT}000,\na,s1,y,{}000,\n", MIDNIGHT + 120);
    let dataset =
        import_files(&[("c.csv", create_table("time,user,wifi", &[(1, "a,home"), (45, "a,bus")])), ("k.csv", keys)]);
    assert_eq!(
        format_events(&dataset),
        ["a s1 2013-04-01 04:01:00 home", "a 2013-04-01 04:30:00 2013-04-01 04:45:00 bus"]
    );
}

#[test]
fn fixed_windows_use_the_time_zone_and_length_across_a_dst_transition() {
    let file = [("c.csv", "user,time,app\na,2024-03-31T00:50:00Z,x\na,2024-03-31T01:10:00Z,x\n")];
    let import_in_zone = |zone: &str, window_minutes| {
        try_import_files(&file, Options { time_zone: Some(zone.into()), window_minutes, ..Options::default() })
    };
    assert_eq!(
        list_session_names(&import_in_zone("Europe/Madrid", 30).unwrap()),
        ["2024-03-31 01:30:00", "2024-03-31 03:00:00"]
    );
    assert_eq!(list_session_names(&import_in_zone("+05:30", 60).unwrap()), ["2024-03-31 06:00:00"]);
    assert!(import_in_zone("Mars/Olympus", 30).unwrap_err().to_string().contains("unknown time zone"));
    assert!(import_in_zone("UTC", 0).unwrap_err().to_string().contains("1 to 1440"));
}

#[test]
fn users_and_undated_sessions_are_in_natural_or_file_order() {
    let rows = "u10,s10,a,0,9\nu10,s2,a,0,9\nu2,morning,a,0,9\nu2,evening,a,0,9\n";
    assert_eq!(
        list_session_names(&import_files(&[("k.csv", [PLAIN_HEADER, rows].concat())])),
        ["morning", "evening", "s2", "s10"]
    );
}

#[test]
fn duplicate_file_is_ignored_and_overlapping_strokes_form_another_session() {
    let [original, other] =
        ["a,1,x,0,80\na,1,y,200,290\n", "a,1,p,100,170\n"].map(|rows| [PLAIN_HEADER, rows].concat());
    let files = [("a.csv", &original), ("b.csv", &original), ("c.csv", &other)];
    assert_eq!(format_strokes(&import_files(&files)), ["a 1 KeyX 0 80", "a 1 KeyY 200 290", "a 1 (2) KeyP 100 170"]);
    assert_eq!(import_files(&files), import_files(&[files[2], files[1], files[0]]));
}
