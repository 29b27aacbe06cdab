//! Tables of latencies, with a row for each key or for each sample.

use super::*;

fn list_breaks(dataset: &Dataset) -> Vec<bool> {
    dataset.users[0].strokes().map(|stroke| stroke.after_break).collect()
}

#[test]
fn proposal_for_a_digraph_table_reconstructs_key_times() {
    let dataset = import_with_proposals(&load_fixture("digraph-latencies.csv"));
    assert_eq!(format_strokes(&dataset), ["p1 1 KeyH 0 80", "p1 1 KeyE 150 240", "p1 1 KeyN 350 425"]);
}

#[test]
fn all_four_latency_roles_give_the_same_strokes() {
    let tables = [
        "key,hold,interval\nh,80,150\ne,90,70\nn,75,\n",
        "key,hold,flight_time\nh,80,70\ne,90,-20\nn,75,\n",
        "key,hold,interval\nh,80,0\ne,90,150\nn,75,70\n",
        "key,hold,flight_time\nh,80,NaN\ne,90,70\nn,75,-20\n",
    ];
    for table in tables {
        let strokes = format_strokes(&import_with_proposals(&[("a.csv", table)]));
        assert_eq!(strokes, ["a a KeyH 0 80", "a a KeyE 150 240", "a a KeyN 220 295"], "{table}");
    }
}

#[test]
fn unknown_latency_is_a_break_and_an_ignored_key_keeps_its_time() {
    let file = [("a.csv", "k,dd,s\na,100,1\nF5,100,1\nb,100,1\nc,oops,1\nd,,1\ne,100,1\nf,100,2\n")];
    let dataset = try_import_files(&file, options_with_mappings(&["user=@file,key=k,dd_next=dd,sample=s"])).unwrap();
    assert_eq!(format_strokes(&dataset)[1], "a a KeyB 200");
    assert_eq!(list_breaks(&dataset), [true, false, true, true, true]);
}

#[test]
fn each_row_of_a_wide_table_is_a_sample() {
    let [(path, cmu_table)] = load_fixture("latency-columns.csv");
    let up_down_table = cmu_table.replace("sessionIndex", "session").replace("DD.", "unused.");
    for dataset in [import_files(&[(path, cmu_table)]), import_with_proposals(&[(path, up_down_table)])] {
        assert_eq!(format_strokes(&dataset)[..3], ["s1 1 KeyA 0 81", "s1 1 KeyN 190 264", "s1 1 KeyT 342 432"]);
        assert_eq!(list_breaks(&dataset), [true, false, false, true, false, false]);
    }
}

#[test]
fn mapping_that_would_misread_latencies_is_rejected() {
    let files = load_fixture("digraph-latencies.csv");
    let import_with = |mapping| try_import_files(&files, options_with_mappings(&[mapping])).unwrap_err();
    let error = import_with("user=participant,key=key1,press=DD.key1.key2");
    assert!(matches!(error, ImportError::LatencyMappedAsTime { column, .. } if column == "DD.key1.key2"));
    let error = import_with("user=participant,latency_columns=#5");
    assert!(matches!(error, ImportError::InvalidLatencyColumns { .. }));
}
