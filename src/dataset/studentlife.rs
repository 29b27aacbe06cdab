//! Preprocessing of StudentLife (Wang et al., UbiComp 2014), which does not record unlock-to-lock sessions.
//!
//! A session is a fixed time window that has an event and is not entirely inside a phone lock. A user's sessions start
//! once both WiFi and GPS have started.

use super::Note;
use super::layout::Layout;
use super::read::{ParsedFile, RecordGroup};
use crate::context::{Channel, LocalTime};
use jiff::tz::TimeZone;
use std::collections::{BTreeMap, BTreeSet};

/// The time zone of the participants.
pub(crate) fn get_time_zone() -> TimeZone {
    TimeZone::get("America/New_York").expect("the time zone database is bundled")
}

/// Removes each user's events before the first window in which both WiFi and GPS have started. A channel that no user
/// has is not required.
pub(crate) fn trim_events(files: &mut [ParsedFile], window_seconds: i64) -> Option<Note> {
    let mut channel_starts: BTreeMap<String, BTreeMap<Channel, LocalTime>> = BTreeMap::new();
    for group in iter_groups(files) {
        let user_starts = channel_starts.entry(group.user.clone()).or_default();
        if let Some(first_event) = group.events.iter().min_by_key(|event| event.time) {
            let start = user_starts.entry(first_event.observation.channel()).or_insert(first_event.time);
            *start = first_event.time.min(*start);
        }
    }
    let is_recorded = |channel: &Channel| channel_starts.values().any(|starts| starts.contains_key(channel));
    let required_channels: Vec<_> = [Channel::Wifi, Channel::Gps].into_iter().filter(is_recorded).collect();

    let mut excluded_users = BTreeSet::new();
    for group in iter_groups(files) {
        let user_starts = &channel_starts[&group.user];
        if !required_channels.iter().all(|channel| user_starts.contains_key(channel)) {
            group.events.clear();
            excluded_users.insert(group.user.clone());
        } else if let Some(LocalTime(start)) = required_channels.iter().map(|channel| user_starts[channel]).max() {
            let window_start = start - start.rem_euclid(window_seconds);
            group.events.retain(|event| event.time.0 >= window_start);
        }
    }
    (!excluded_users.is_empty()).then(|| Note::StudentLifeUsersExcluded { users: excluded_users.into_iter().collect() })
}

/// If WiFi is recorded both as buildings and as access points, removes the form that fewer users have. Otherwise the
/// form alone would distinguish those users from the others.
pub(crate) fn select_wifi_form(files: &mut [ParsedFile]) -> Option<Note> {
    let is_wifi =
        |group: &RecordGroup| group.events.first().is_some_and(|event| event.observation.channel() == Channel::Wifi);
    let count_users = |layout| {
        let groups = files.iter().filter(|file| file.layout == layout).flat_map(|file| &file.groups);
        groups.filter(|group| is_wifi(group)).map(|group| &group.user).collect::<BTreeSet<_>>().len()
    };
    let access_point_user_count = count_users(Layout::StudentLife);
    let building_user_count = count_users(Layout::StudentLifeBuildings);
    if access_point_user_count == 0 || building_user_count == 0 {
        return None;
    }
    let removed_layout =
        if access_point_user_count > building_user_count { Layout::StudentLifeBuildings } else { Layout::StudentLife };
    for file in files.iter_mut().filter(|file| file.layout == removed_layout) {
        file.groups.retain(|group| !is_wifi(group));
    }
    Some(Note::StudentLifeWifiSelected { building_user_count, access_point_user_count })
}

fn iter_groups(files: &mut [ParsedFile]) -> impl Iterator<Item = &mut RecordGroup> {
    files.iter_mut().filter(|file| file.layout.is_studentlife()).flat_map(|file| &mut file.groups)
}
