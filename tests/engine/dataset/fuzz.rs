//! Mutation fuzzing of a file of each layout. Any data set that results must satisfy the model's invariants.

use super::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[rustfmt::skip]
const SEED_CORPUS: [(&str, &str); 14] = [
    ("k.csv", "user,session,key,press_ms,release_ms,pressure\na,1,\",\",1700000000000,1700000000090,0.5\nb,,x,150,,\n"),
    ("c.csv", "user;session;time;wifi;latitude;longitude;app;screen\na;;13/02/2024 10:00;n;1,5;2,5;m;unlock\na;1;1700000000;n;;;;0\n"),
    ("1.csv", "DownTime,UpTime,DownEvent\n5,90,a\n90,120,a\n200,260,Leftclick\n"),
    ("a.txt", "PARTICIPANT_ID\tTEST_SECTION_ID\tPRESS_TIME\tRELEASE_TIME\tKEYCODE\n1\t2\t1500000000000\t1500000000070\t72\n"),
    ("u.csv", "EID,key,direction,time\n0,t,0,100\n1,h,0,160\n2,t,1,190\n3,h,1,240\n"),
    ("m.csv", "UserId, SessionId, Key, DownTime, UpTime, Pressure, Repetition\n5, 0, k, 100, 190, 0.25, 0\n"),
    ("1_session_1/KeyPressEvent.csv", "1400000000000,1000,7,0,104,0\n1400000000080,1080,7,1,104,0\n"),
    ("wifi_location_u1.csv", "time,location\n1364788800,near[a; b; ],\n1364798800,in[a],\n"),
    ("phonelock_u1.csv", "start,end\n1364788000,1364792800\n"),
    ("screen.csv", "timestamp,device_id,screen_status\n1700000000000,a,3\n1700000900000,a,2\n"),
    ("a/b/keys.csv", "Title\nchar|down|dwell\nh|0.5|90\ni|0.7|80\n"),
    ("l.csv", "user,key,hold,flight\na,h,80,70\na,e,90,-20\na,n,75,\n"),
    ("w.csv", "subject,sessionIndex,rep,H.a,DD.a.n,UD.a.n,H.n\ns1,1,1,0.08,0.19,0.11,0.07\n"),
    ("a/b/wifi.csv", "2024-03-27T16:25:00+01:00 home\n2024-03-27T17:25:00Z office\n"),
];
const DICTIONARY: &str =
    "\"~\"\"~,~;~\t~\n~\r~ ~\0~-~.~:~/~é~[~0~9999999999999~1e18~-1e18~1e999~NaN~ PM~-9999-01-01T00:00";

fn mutate(bytes: &[u8], rng: &mut impl Rng) -> Vec<u8> {
    let (mut bytes, tokens) = (bytes.to_vec(), Vec::from_iter(DICTIONARY.split('~')));
    for _ in 0..rng.random_range(0..5) {
        // Biased towards the rows, since a corrupt header ends the import early.
        let start = rng.random_range(0..=bytes.len()).max(rng.random_range(0..=bytes.len()));
        let end = (start + rng.random_range(0..14)).min(bytes.len());
        let (range, replacement) = match rng.random_range(0..5) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start / 2..end].to_vec()),
            2 => (start..end.min(start + 1), vec![rng.random()]),
            choice => (start..if choice == 3 { start } else { end }, tokens.choose(rng).unwrap().as_bytes().to_vec()),
        };
        bytes.splice(range, replacement);
    }
    bytes
}

fn assert_invariants(dataset: &Dataset) {
    for session in dataset.sessions() {
        assert!(session.strokes.len() + session.events.len() > 0);
        assert!(session.strokes.is_sorted_by_key(|stroke| stroke.press) && session.events.is_sorted());
        for stroke in &session.strokes {
            assert!(stroke.press.0.is_finite() && stroke.release.is_none_or(|release| release.0.is_finite()));
            assert!(stroke.pressure.is_none_or(|pressure| (0.0..=1.0).contains(&pressure)));
        }
    }
    assert_eq!(format_events(dataset).len(), dataset.sessions().map(|session| session.events.len()).sum::<usize>());
}

#[test]
fn mutated_files_give_a_valid_data_set_or_an_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut non_empty_count = 0;
    for iteration in 0..10_000 {
        let seed_files: Vec<_> = SEED_CORPUS.choose_multiple(&mut rng, 2).collect();
        let mut files: Vec<_> =
            seed_files.iter().map(|(path, text)| (*path, mutate(text.as_bytes(), &mut rng))).collect();
        if iteration % 20 == 0 {
            files = vec![("a.zip", mutate(&create_zip(&files), &mut rng))];
        }
        let Ok(dataset) = try_import_files(&files, Options::default()) else { continue };
        assert_invariants(&dataset);
        non_empty_count += usize::from(!dataset.users.is_empty());
        let proposals = dataset.report.unmapped_tables.into_iter().map(|preview| preview.proposed_mapping);
        let mappings = proposals.filter(|proposal| proposal.validate().is_ok()).collect();
        try_import_files(&files, Options { mappings, ..Options::default() }).iter().for_each(assert_invariants);
    }
    assert!(non_empty_count > 5_000, "too few mutated inputs reach the row readers: {non_empty_count}");
}
