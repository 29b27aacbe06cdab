//! The multimodal study: its protocol, pairing, replay and heat map.

use keyprint::context::{Channel, Event, Grid, LocalTime, Observation};
use keyprint::dataset::simulate::{Population, Typist};
use keyprint::dataset::{Dataset, Session, User};
use keyprint::evaluation::multimodal::*;
use keyprint::table::Cell;
use std::collections::HashSet;

/// Creates one session per user and day, with one WiFi event at noon named by `get_network(user_index, day)`.
fn create_wifi_dataset(user_count: usize, day_count: usize, get_network: impl Fn(usize, usize) -> String) -> Dataset {
    let mut dataset = Dataset::default();
    for user_index in 0..user_count {
        let create_session = |day: usize| {
            let start = LocalTime(day as i64 * LocalTime::SECONDS_PER_DAY + 43_200);
            let observation = Observation::Wifi(dataset.names.intern(&get_network(user_index, day)));
            Session {
                name: day.to_string(),
                start,
                events: vec![Event { time: start, observation }],
                ..Session::default()
            }
        };
        let sessions = (0..day_count).map(create_session).collect();
        dataset.users.push(User { name: format!("u{user_index}"), sessions });
    }
    dataset
}

/// Creates one session of `key_count` simulated keys per user.
fn create_typing_dataset(user_count: u64, key_count: usize) -> Dataset {
    let create_user = |seed| User {
        name: format!("t{seed}"),
        sessions: vec![Session { strokes: Typist::new(seed).type_keys(key_count, 0), ..Session::default() }],
    };
    Dataset { users: (0..user_count).map(create_user).collect(), ..Dataset::default() }
}

fn with_study<T>(dataset: &Dataset, protocol: Protocol, callback: impl FnOnce(Study) -> T) -> T {
    callback(Study { dataset, keystroke_features: &KeystrokeFeatures::from_dataset(dataset).unwrap(), protocol })
}

fn evaluate_channel(study: Study, method: Method, channel: Option<Channel>, enrolment_size: usize) -> ChannelResult {
    let results = study.run_trials(method, enrolment_size).unwrap().compute_results();
    results.into_iter().find(|result| result.channel == channel).unwrap()
}

fn evaluate_fusion(dataset: &Dataset, protocol: Protocol, method: Method, enrolment_size: usize) -> ChannelResult {
    with_study(dataset, protocol, |study| evaluate_channel(study, method, None, enrolment_size))
}

#[test]
fn eer_is_zero_for_distinct_networks_and_at_chance_for_a_shared_network() {
    let distinct = create_wifi_dataset(4, 20, |user_index, _| format!("home {user_index}"));
    let shared = create_wifi_dataset(4, 20, |_, _| "dorm".into());
    for method in [Method::ADAPTIVE, Method::PAPER] {
        let eer = evaluate_fusion(&distinct, Protocol::default(), method, 5).eer;
        assert_eq!((eer.rate, eer.genuine_count, eer.impostor_count), (0.0, 4 * 15, 4 * 3 * 15));
        assert_eq!(evaluate_fusion(&shared, Protocol::default(), method, 5).eer.rate, 0.5);
    }
}

#[test]
fn templates_exclude_the_current_probe_and_updated_templates_track_a_network_change() {
    let one_change =
        create_wifi_dataset(4, 45, |user_index, day| format!("home {user_index}, lease {}", usize::from(day >= 5)));
    let daily_change = create_wifi_dataset(4, 45, |user_index, day| format!("hotel {user_index}, night {day}"));
    let updating = Protocol { update_templates: true, ..Protocol::default() };
    for method in [Method::ADAPTIVE, Method::PAPER] {
        assert_eq!(evaluate_fusion(&one_change, Protocol::default(), method, 5).eer.rate, 0.5);
        assert!(evaluate_fusion(&one_change, updating, method, 5).eer.rate < 0.05);
        assert_eq!(evaluate_fusion(&daily_change, updating, method, 5).eer.rate, 0.5);
    }
}

#[test]
fn fused_score_is_independent_of_the_same_users_other_probes() {
    let compute_first_fused_score = |alter_later_probes: bool| {
        let get_network = |user_index, day| {
            let is_altered = alter_later_probes && user_index == 0 && day > 5;
            format!("home {}", if is_altered { 1 } else { user_index })
        };
        let mut dataset = create_wifi_dataset(4, 20, get_network);
        // A fusion is fitted only for two or more channels.
        let observation = Observation::App(dataset.names.intern("mail"));
        for session in dataset.users.iter_mut().flat_map(|user| &mut user.sessions) {
            session.events.push(Event { time: session.start, observation });
        }
        let trials = with_study(&dataset, Protocol::default(), |study| study.run_trials(Method::ADAPTIVE, 5).unwrap());
        let first_row = trials.iter_score_rows(&dataset).next().unwrap();
        assert_eq!(first_row[..3], ["u0", "u0", "5"].map(Cell::from));
        first_row.last().cloned()
    };
    assert_eq!(compute_first_fused_score(true), compute_first_fused_score(false));
}

#[test]
fn fused_eer_equals_the_channel_eer_if_there_is_one_channel() {
    let mut keystrokes = Population::with_typing_in_all_sessions(6, 15, 20, 1).generate();
    keystrokes.users.iter_mut().flat_map(|user| &mut user.sessions).for_each(|session| session.events.clear());
    // A probe with no score must not count in the fused EER either.
    keystrokes.users[0].sessions[10].strokes.clear();
    let wifi =
        create_wifi_dataset(6, 30, |user_index, day| format!("network {}", (user_index + day % (user_index + 2)) % 7));
    for (dataset, channel) in [(keystrokes, Channel::Keystroke), (wifi, Channel::Wifi)] {
        with_study(&dataset, Protocol::default(), |study| {
            for method in [Method::ADAPTIVE, Method::PAPER] {
                let [expected, fused] =
                    [Some(channel), None].map(|channel| evaluate_channel(study, method, channel, 5).eer);
                assert!(expected.rate > 0.0, "{method:?} on {channel:?} separates the classes perfectly");
                assert_eq!(fused, expected, "{method:?} on {channel:?}");
            }
        });
    }
}

#[test]
fn adaptive_fusion_outperforms_the_paper_method_and_each_context_channel_on_simulated_users() {
    let dataset = Population { users: 12, sessions: 100, ..Population::default() }.generate();
    with_study(&dataset, Protocol::default(), |study| {
        let compute_eer =
            |method, channel, enrolment_size| evaluate_channel(study, method, channel, enrolment_size).eer.rate;
        let fused_eer = compute_eer(Method::ADAPTIVE, None, 50);
        assert!(fused_eer < compute_eer(Method::PAPER, None, 50) && fused_eer < compute_eer(Method::ADAPTIVE, None, 2));
        assert!(Channel::CONTEXT.iter().all(|&channel| fused_eer < compute_eer(Method::ADAPTIVE, Some(channel), 50)));
        assert!(evaluate_channel(study, Method::ADAPTIVE, None, 50).cllr < Some(0.8));
        assert!(compute_eer(Method::Svm, Some(Channel::Keystroke), 50) < 0.4);
    });
}

#[test]
fn trial_count_is_linear_in_the_user_count() {
    let count_impostor_trials = |user_count| {
        let dataset = create_wifi_dataset(user_count, 3, |user_index, _| user_index.to_string());
        evaluate_fusion(&dataset, Protocol::default(), Method::ADAPTIVE, 2).eer.impostor_count
    };
    assert_eq!(count_impostor_trials(400), 10 * count_impostor_trials(40));
}

#[test]
fn too_few_users_or_sessions_is_an_error() {
    let get_error = |user_count, enrolment_size| {
        let dataset = create_wifi_dataset(user_count, 9, |_, _| "home".into());
        with_study(&dataset, Protocol::default(), |study| {
            study.run_trials(Method::PAPER, enrolment_size).err().unwrap()
        })
    };
    assert!(matches!(get_error(1, 2), StudyError::TooFewUsers { user_count: 1 }));
    assert!(matches!(get_error(3, 9), StudyError::TooFewSessions { enrolment_size: 9, max_enrolment_size: 8 }));
}

#[test]
fn only_long_keystroke_recordings_are_segmented() {
    assert!(needs_segmentation(&create_typing_dataset(2, 110)));
    assert!(!needs_segmentation(&create_wifi_dataset(2, 1, |_, _| "home".into())));
    let segmented = segment_into_sessions(&create_typing_dataset(2, 110)).unwrap();
    assert_eq!(segmented.sessions().map(|session| session.strokes.len()).collect::<Vec<_>>(), [20; 10]);
    assert!(!needs_segmentation(&segmented));
}

#[test]
fn segmentation_reports_users_with_too_few_keys_for_one_session() {
    let mut dataset = create_typing_dataset(3, 12);
    let result = segment_into_sessions(&dataset);
    assert!(matches!(result, Err(StudyError::TooFewKeys { min_keys: 20, eligible_count: 0, user_count: 3 })));
    dataset.users.extend(create_typing_dataset(1, 50).users);
    let result = segment_into_sessions(&dataset);
    assert!(matches!(result, Err(StudyError::TooFewKeys { eligible_count: 1, user_count: 4, .. })));
    dataset.users.extend(create_typing_dataset(1, 50).users);
    assert_eq!(segment_into_sessions(&dataset).unwrap().users.len(), 2);
}

#[test]
fn replay_reports_too_few_users_before_an_index_out_of_range() {
    let get_error = |user_count, owner_index| {
        let dataset = create_wifi_dataset(user_count, 9, |_, _| "home".into());
        with_study(&dataset, Protocol::default(), |study| study.run_replay(owner_index, &[]).unwrap_err())
    };
    assert!(matches!(get_error(0, 0), StudyError::TooFewUsers { user_count: 0 }));
    assert!(matches!(get_error(3, 3), StudyError::UserIndexOutOfRange { user_index: 3, user_count: 3 }));
}

#[test]
fn pairing_uses_each_key_once_and_samples_probes_from_the_whole_time_range() {
    let context = create_wifi_dataset(2, 500, |user_index, _| user_index.to_string());
    let paired = pair_datasets(&context, &create_typing_dataset(2, 1_000), 10, 10).unwrap();
    let user = &paired.users[1];
    assert_eq!(user.strokes().map(|stroke| stroke.press.0.to_bits()).collect::<HashSet<_>>().len(), 1_000);
    assert_eq!(user.sessions[9].events, context.users[1].sessions[9].events);
    assert!(user.sessions.len() == 50 && user.sessions[49].start.day() > 480);
    let result = pair_datasets(&context, &create_typing_dataset(2, 900), 10, 10);
    assert!(matches!(result, Err(StudyError::TooFewTypists { eligible_count: 0, .. })));
}

#[test]
fn replay_rejects_an_impostor_after_a_user_switch_and_does_not_enrol_their_sessions() {
    let dataset = create_wifi_dataset(5, 40, |user_index, _| format!("home {user_index}"));
    let switches = [UserSwitch { step_index: 20, user_index: 3 }, UserSwitch { step_index: 30, user_index: 1 }];
    let replay = with_study(&dataset, Protocol::default(), |study| study.run_replay(1, &switches).unwrap());
    let fuse_step = |step_index: usize, gains| replay.fuse_evidence(&replay.steps[step_index].active, gains);
    assert_eq!([19, 20, 29, 30].map(|index| fuse_step(index, [1.0; 4]) > Some(0.0)), [true, false, false, true]);
    assert_eq!([20, 30, 31].map(|index| replay.steps[index].enrolment_size), [21, 21, 22]);
    assert_eq!(replay.steps[25].active.context_label.as_deref(), Some("home 3"));

    assert_eq!(fuse_step(19, [1.0, 0.0, 1.0, 1.0]), None);
    assert_eq!(fuse_step(19, [1.0, 2.0, 1.0, 1.0]), fuse_step(19, [1.0; 4]).map(|evidence| 2.0 * evidence));
    let compute_final_eer = |gains| replay.compute_running_eer(gains).last().unwrap().unwrap().rate;
    assert_eq!((compute_final_eer([1.0; 4]), compute_final_eer([0.0; 4])), (0.0, 0.5));
}

#[test]
fn heat_map_counts_sessions_with_the_most_frequent_event_first() {
    let dataset = create_wifi_dataset(1, 7, |_, day| if day < 2 { "cafe" } else { "office" }.into());
    let grid = Grid::new(4, 0.001).unwrap();
    let heat_map = HeatMap::from_sessions(&dataset.users[0].sessions, Channel::Wifi, grid, &dataset.names);
    assert_eq!(heat_map.event_labels, ["office", "cafe"]);
    assert_eq!(heat_map.session_counts, [[0, 0, 5, 0], [0, 0, 2, 0]]);
}
