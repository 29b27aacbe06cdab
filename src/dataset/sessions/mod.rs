//! Merges parsed files into users and sessions.
//!
//! Sessions come from a session column or directory, else from unlock-to-lock intervals, else from fixed time windows.

mod segmentation;

use super::layout::Layout;
use super::parse::{LocalTimeConverter, format_local_time};
use super::path::{compare_naturally, get_stem};
use super::read::{ParsedFile, RecordGroup};
use super::{Dataset, Note, Session, User, simulate, studentlife};
use crate::context::{Event, LocalTime};
use crate::keystroke::Key;
use jiff::tz::TimeZone;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use segmentation::Segmentation;
use std::collections::BTreeMap;

/// Length of the fixed windows within which an observation is kept once.
const DEDUPLICATION_WINDOW_SECONDS: i64 = 300;

/// Builds the data set from `files`, which are sorted by path. `window_seconds` is the length of a fixed window.
pub(crate) fn build_dataset(mut files: Vec<ParsedFile>, time_zone: &TimeZone, window_seconds: i64) -> Dataset {
    let mut dataset = Dataset::default();
    dataset.report.notes.extend(studentlife::select_wifi_form(&mut files));
    dataset.report.notes.extend(studentlife::trim_events(&mut files, window_seconds));
    dataset.report.notes.extend(disambiguate_monaco_users(&mut files));
    let mut groups_by_user: FxHashMap<String, Vec<RecordGroup>> = FxHashMap::default();
    for file in files {
        dataset.names.merge(file.names);
        dataset.report.files.push(file.report);
        for mut group in file.groups {
            groups_by_user.entry(std::mem::take(&mut group.user)).or_default().push(group);
        }
    }
    let build_user = |(name, groups)| {
        let (sessions, excluded_count) = build_sessions(groups, time_zone, window_seconds);
        (User { name, sessions }, excluded_count)
    };
    let (mut users, excluded_counts): (Vec<_>, Vec<_>) = groups_by_user.into_par_iter().map(build_user).unzip();
    users.retain(|user| !user.sessions.is_empty());
    users.sort_by(|left, right| compare_naturally(&left.name, &right.name));
    dataset.simulated = users.iter().any(|user| user.name.starts_with(simulate::USER_NAME_PREFIX));
    dataset.report.notes.extend(report_unknown_keys(&users));
    dataset.users = users;
    if let count @ 1.. = excluded_counts.iter().sum::<usize>() {
        dataset.report.notes.push(Note::EventsWhileLocked { count });
    }
    dataset
}

/// The note on unknown keys, if they are at least 1% of the strokes. Real typing always has a few.
fn report_unknown_keys(users: &[User]) -> Option<Note> {
    let sessions = || users.iter().flat_map(|user| &user.sessions);
    let stroke_count: usize = sessions().map(|session| session.strokes.len()).sum();
    let unknown_count =
        sessions().flat_map(|session| &session.strokes).filter(|stroke| stroke.key == Key::OTHER).count();
    (unknown_count > 0 && unknown_count >= stroke_count.div_ceil(100))
        .then_some(Note::UnknownKeys { unknown_count, stroke_count })
}

/// Prefixes Monaco's user names with the file name if they collide, since each file numbers its users from zero.
fn disambiguate_monaco_users(files: &mut [ParsedFile]) -> Option<Note> {
    let mut seen_keys = FxHashSet::default();
    let mut groups = files.iter().filter(|file| file.layout == Layout::Monaco).flat_map(|file| &file.groups);
    if groups.all(|group| seen_keys.insert((&group.user, &group.session))) {
        return None;
    }
    for file in files.iter_mut().filter(|file| file.layout == Layout::Monaco) {
        for group in &mut file.groups {
            group.user = format!("{}/{}", get_stem(&file.report.path), group.user);
        }
    }
    Some(Note::MonacoUsersRenamed)
}

/// Returns one user's sessions, and the number of strokes and events that are in no session.
fn build_sessions(groups: Vec<RecordGroup>, time_zone: &TimeZone, window_seconds: i64) -> (Vec<Session>, usize) {
    let (named_groups, unnamed_groups): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.session.is_some());
    let mut sessions: Vec<_> = merge_named_groups(named_groups).into_iter().map(convert_to_session).collect();

    let mut unassigned = RecordGroup::default();
    unassigned.events.reserve_exact(unnamed_groups.iter().map(|group| group.events.len()).sum());
    unnamed_groups.into_iter().for_each(|group| unassigned.append(group));
    sort_and_join_touches(&mut unassigned);
    move_events_into_sessions(&mut unassigned.events, &mut sessions);
    let (segmented_sessions, excluded_count) = segment_records(unassigned, time_zone, window_seconds);
    sessions.extend(segmented_sessions);

    sessions.retain(|session| !session.strokes.is_empty() || !session.events.is_empty());
    for first_stroke in sessions.iter_mut().filter_map(|session| session.strokes.first_mut()) {
        first_stroke.after_break = true;
    }
    sort_sessions(&mut sessions);
    (sessions, excluded_count)
}

/// Divides the sorted records of `group` into sessions. Also returns the number of records that are in no session.
fn segment_records(mut group: RecordGroup, time_zone: &TimeZone, window_seconds: i64) -> (Vec<Session>, usize) {
    let segmentation = Segmentation::new(&mut group, window_seconds);
    let mut sessions_by_start: BTreeMap<i64, Session> = BTreeMap::new();
    let mut excluded_count = 0;
    let mut remaining_events = &group.events[..];
    while let Some((first_event, later_events)) = remaining_events.split_first() {
        let segment = segmentation.find_segment(first_event.time.0);
        let event_count = 1 + later_events.iter().take_while(|event| event.time.0 < segment.end).count();
        match segment.session_start {
            Some(start) => {
                let events = deduplicate_events(remaining_events[..event_count].to_vec());
                sessions_by_start.entry(start).or_default().events = events;
            }
            None => excluded_count += event_count,
        }
        remaining_events = &remaining_events[event_count..];
    }
    let mut converter = LocalTimeConverter::new(time_zone.clone());
    for stroke in group.strokes {
        let LocalTime(press_time) = converter.convert_unix_millis(stroke.press.0);
        match segmentation.find_segment(press_time).session_start {
            Some(start) => sessions_by_start.entry(start).or_default().strokes.push(stroke),
            None => excluded_count += 1,
        }
    }
    let set_start = |(start, session)| {
        let start = LocalTime(start);
        Session { name: format_local_time(start), start, ..session }
    };
    (sessions_by_start.into_iter().map(set_start).collect(), excluded_count)
}

/// Sorts by start time if all sessions are dated, else by number if the names differ only in a numeric suffix.
fn sort_sessions(sessions: &mut [Session]) {
    fn get_name_prefix(session: &Session) -> &str {
        session.name.trim_end_matches(|character: char| character.is_ascii_digit())
    }
    if sessions.iter().all(is_dated) {
        sessions.sort_by_key(|session| session.start);
    } else if sessions.windows(2).all(|pair| get_name_prefix(&pair[0]) == get_name_prefix(&pair[1])) {
        sessions.sort_by(|left, right| compare_naturally(&left.name, &right.name));
    }
}

fn is_dated(session: &Session) -> bool {
    session.start != LocalTime::default()
}

/// Merges groups that have the same session name. Identical strokes are a duplicate file and are dropped. Different
/// strokes that overlap in time form a separate session, named `NAME (2)` and so on.
fn merge_named_groups(groups: Vec<RecordGroup>) -> Vec<RecordGroup> {
    struct NameEntry {
        /// Index in `merged_groups` of the first group with the name.
        index: usize,
        session_count: usize,
    }
    let mut merged_groups: Vec<RecordGroup> = Vec::with_capacity(groups.len());
    let mut entries = FxHashMap::with_capacity_and_hasher(groups.len(), Default::default());
    for mut group in groups {
        let new_entry = NameEntry { index: merged_groups.len(), session_count: 1 };
        let entry = entries.entry(group.session.clone()).or_insert(new_entry);
        let Some(existing) = merged_groups.get_mut(entry.index) else {
            merged_groups.push(group);
            continue;
        };
        if existing.strokes == group.strokes {
            group.strokes.clear();
        }
        if has_overlapping_strokes(existing, &group) {
            entry.session_count += 1;
            group.session = group.session.map(|name| format!("{name} ({})", entry.session_count));
            merged_groups.push(group);
        } else {
            existing.append(group);
        }
    }
    merged_groups
}

fn has_overlapping_strokes(left: &RecordGroup, right: &RecordGroup) -> bool {
    let get_span = |group: &RecordGroup| Some(group.strokes.first()?.press..=group.strokes.last()?.press);
    let spans = get_span(left).zip(get_span(right));
    spans.is_some_and(|(left, right)| left.start() <= right.end() && right.start() <= left.end())
}

fn convert_to_session(mut group: RecordGroup) -> Session {
    sort_and_join_touches(&mut group);
    group.update_start(group.events.first().map(|event| event.time));
    Session {
        name: group.session.unwrap_or_default(),
        start: group.start.unwrap_or_default(),
        strokes: group.strokes,
        events: deduplicate_events(group.events),
    }
}

/// Sorts the records by time, and gives each stroke that has no pressure that of the touch at its press time.
fn sort_and_join_touches(group: &mut RecordGroup) {
    group.events.sort_by_key(|event| event.time);
    group.sort_strokes();
    if group.touches.is_empty() {
        return;
    }
    group.touches.sort_by(|left, right| left.time.0.total_cmp(&right.time.0));
    for stroke in group.strokes.iter_mut().filter(|stroke| stroke.pressure.is_none()) {
        let touch = group.touches.get(group.touches.partition_point(|touch| touch.time < stroke.press));
        stroke.pressure = touch.filter(|touch| touch.time == stroke.press).map(|touch| touch.pressure);
    }
}

/// Moves each of `events` that occurred during one of the dated `sessions` into that session.
fn move_events_into_sessions(events: &mut Vec<Event>, sessions: &mut [Session]) {
    if events.is_empty() || sessions.is_empty() {
        return;
    }
    let dated_sessions = sessions.iter().enumerate().filter(|(_, session)| is_dated(session));
    let sessions_by_start: BTreeMap<_, _> =
        dated_sessions.map(|(index, session)| (session.start, (index, compute_end_time(session)))).collect();
    events.retain(|event| match sessions_by_start.range(..=event.time).next_back() {
        Some((_, &(index, end_time))) if event.time <= end_time => {
            sessions[index].events.push(*event);
            false
        }
        _ => true,
    });
    for session in sessions {
        session.events.sort_by_key(|event| event.time);
        session.events = deduplicate_events(std::mem::take(&mut session.events));
    }
}

/// The time of the last press or event of `session`, rounded up to a second.
fn compute_end_time(session: &Session) -> LocalTime {
    let first_and_last = session.strokes.first().zip(session.strokes.last());
    let typing_millis = first_and_last.map_or(0.0, |(first, last)| (last.press - first.press).0);
    let typing_end = LocalTime(session.start.0 + (typing_millis / 1e3).ceil() as i64);
    session.events.last().map_or(typing_end, |event| event.time.max(typing_end))
}

/// Keeps the first occurrence of each observation in each deduplication window. `events` must be sorted by time.
/// Simultaneous events are sorted by observation, so the result does not depend on the order of the rows.
fn deduplicate_events(mut events: Vec<Event>) -> Vec<Event> {
    /// For this many events a linear search is faster than hashing. Further events of a window go in a hash set.
    const MAX_LINEAR_SEARCH_LENGTH: usize = 16;
    let (mut kept_count, mut window_start_index, mut window_end_time) = (0, 0, i64::MIN);
    let mut overflow_set = FxHashSet::default();
    for index in 0..events.len() {
        let event = events[index];
        let LocalTime(time) = event.time;
        if time >= window_end_time {
            window_start_index = kept_count;
            window_end_time = time - time.rem_euclid(DEDUPLICATION_WINDOW_SECONDS) + DEDUPLICATION_WINDOW_SECONDS;
            overflow_set.clear();
        }
        let searched = &events[window_start_index..kept_count.min(window_start_index + MAX_LINEAR_SEARCH_LENGTH)];
        let is_new = searched.iter().all(|kept| kept.observation != event.observation)
            && (searched.len() < MAX_LINEAR_SEARCH_LENGTH || overflow_set.insert(event.observation));
        if is_new {
            events[kept_count] = event;
            kept_count += 1;
        }
    }
    events.truncate(kept_count);
    events.shrink_to_fit();
    events.chunk_by_mut(|left, right| left.time == right.time).for_each(<[Event]>::sort_unstable);
    events
}
