//! Previews a table that matches no layout, and proposes a mapping for it. The importer never applies a proposal.

use super::binding::parse_hold_column_name;
use super::parse::{is_missing, is_number, is_touch_move, parse_direction, to_text};
use super::path::{contains_word, get_stem, is_latency_name, normalise_name, split_components};
use super::schema::Schema;
use super::{Mapping, Preview, Role, Source};
use std::ops::RangeInclusive;

const MAX_PREVIEW_ROWS: usize = 6;
/// Number of rows in which a column of key codes is checked for Unicode code points.
const MAX_SAMPLED_ROWS: usize = 200;
const MAX_PREVIEW_COLUMNS: usize = 100;
const MAX_PREVIEW_FIELD_CHARS: usize = 80;
/// Maximum length of [`Preview::sample`].
const MAX_SAMPLE_BYTES: usize = 16 * 1024;

/// Keywords in a column name that indicate a role. Earlier roles and keywords take precedence.
#[rustfmt::skip]
const COLUMN_KEYWORDS: &[(Role, &str)] = &[
    (Role::Session, "session sess sitting visit trial block"),
    (Role::User, "user userid uid uuid participant subject person pid typist writer volunteer student who device"),
    (Role::Pressure, "pressure force"),
    (Role::Hold, "hold dwell duration du"),
    (Role::DownDownNext, "dd interval iki latency"),
    (Role::UpDownNext, "ud flight"),
    (Role::Release, "release released up keyup uptime timerelease end"),
    (Role::Press, "press pressed down keydown downtime timepress start onset"),
    (Role::Direction, "direction action event type state"),
    (Role::Time, "time timestamp datetime date ts when t ms"),
    (Role::KeyCode, "keycode vk which"),
    (Role::Key, "key keyname char character letter button code"),
    (Role::Latitude, "latitude lat"),
    (Role::Longitude, "longitude lon lng long"),
    (Role::Wifi, "bssid wifi ssid network ap mac"),
    (Role::App, "package app application"),
    (Role::Screen, "screen lock"),
    (Role::Sample, "repetition rep sentence attempt sample"),
];

/// Keywords in a file name that indicate the role of its main column.
#[rustfmt::skip]
const FILE_KEYWORDS: [(&str, Role); 7] = [
    ("wifi", Role::Wifi), ("wlan", Role::Wifi), ("app", Role::App), ("screen", Role::Screen), ("key", Role::Key),
    ("gps", Role::Latitude), ("location", Role::Latitude),
];

/// A column of the table, with its first `MAX_SAMPLED_ROWS` values.
struct Column {
    source: Source,
    values: Vec<String>,
}

/// A mapping under construction.
struct MappingBuilder {
    mapping: Mapping,
    /// The roles that have been given a column, before [`Column::refine_role`].
    assigned_roles: Vec<Role>,
    unassigned_columns: Vec<Column>,
}

/// Previews the file at `path` that starts with `head`. Returns `None` if it is not a table.
pub(crate) fn create_preview(path: &str, head: &[u8]) -> Option<Preview> {
    let schema = Schema::infer(head)?;
    let column_count = schema.column_count().min(MAX_PREVIEW_COLUMNS);
    let mut rows: Vec<Vec<String>> = Vec::new();
    schema.visit_rows(head, |row| {
        let format_field = |index| format!("{:.MAX_PREVIEW_FIELD_CHARS$}", to_text(row.field(index)));
        rows.push((0..column_count).map(format_field).collect());
        rows.len() < MAX_SAMPLED_ROWS
    });
    let to_source = |index: usize| {
        let name = &schema.column_names[index];
        let is_unique = normalise_name(name).next().is_some() && schema.find_columns_named(name).count() == 1;
        if is_unique { Source::ColumnName(name.clone()) } else { Source::ColumnNumber(index + 1) }
    };
    let to_column =
        |index| Column { source: to_source(index), values: rows.iter().map(|row| row[index].clone()).collect() };
    let proposed_mapping = propose_mapping(path, (0..column_count).map(to_column).collect());
    let last_line_end = head.get(..MAX_SAMPLE_BYTES).and_then(|prefix| memchr::memrchr2(b'\n', b'\r', prefix));
    Some(Preview {
        path: path.into(),
        file_count: 1,
        columns: (0..column_count).map(to_source).collect(),
        rows: rows[..rows.len().min(MAX_PREVIEW_ROWS)].to_vec(),
        proposed_mapping,
        sample: head[..last_line_end.unwrap_or(head.len())].to_vec(),
    })
}

fn propose_mapping(path: &str, columns: Vec<Column>) -> Mapping {
    let mut builder =
        MappingBuilder { mapping: Mapping::default(), assigned_roles: Vec::new(), unassigned_columns: columns };
    let is_wide = builder.unassigned_columns.iter().filter(|column| column.is_wide_hold()).count() > 1;
    if is_wide {
        builder.assign_role(Role::LatencyColumns, Column::is_wide_hold);
    }
    for &(role, keywords) in COLUMN_KEYWORDS {
        for keyword in keywords.split(' ') {
            builder.assign_role(role, |column| column.has_keyword(keyword) && column.is_valid_for(role));
        }
    }
    builder.assign_role(Role::Direction, Column::has_direction_words);
    if !builder.mapping.has_role(Role::Press) {
        builder.assign_role(Role::Time, |column| {
            column.is_valid_for(Role::Time) && column.all_values(|value| value.len() >= 10)
        });
    }

    let stem = get_stem(path).to_lowercase();
    let (file_keyword, file_role) = FILE_KEYWORDS.into_iter().find(|(keyword, _)| stem.contains(keyword)).unzip();
    // In a log of key events, the remaining text column is the key.
    let is_event_log = builder.mapping.has_role(Role::Direction);
    if is_event_log && file_role.is_none() && !builder.mapping.has_any_role(&Role::KEYS) {
        builder.assign_role(Role::Key, |column| !column.has_numbers() && !column.is_identifier());
    }
    match file_role {
        Some(Role::Latitude) => {
            builder.assign_role(Role::Latitude, Column::has_fractions);
            builder.assign_role(Role::Longitude, Column::has_fractions);
        }
        Some(role) if !builder.mapping.has_any_role(&[Role::KeyCode, Role::CharCode]) => {
            builder.assign_role(role, |column| !column.has_numbers());
        }
        _ => {}
    }

    let mut mapping = builder.mapping;
    if !mapping.has_role(Role::User) {
        // A path such as `ann/s1/wifi.csv` has a directory for each session and a file for each sensor.
        let is_sensor_file = file_keyword.is_some() && !stem.contains(|character: char| character.is_ascii_digit());
        if is_sensor_file && split_components(path).count() > 2 {
            mapping.sources.insert(Role::User, Source::DirectoryName(2));
            mapping.sources.entry(Role::Session).or_insert(Source::DirectoryName(1));
        } else {
            mapping.sources.insert(Role::User, Source::FileName);
        }
        mapping.file_filter = file_keyword.map(String::from);
    }
    remove_conflicting_roles(&mut mapping);
    mapping
}

/// Removes latencies if there are times, keystroke roles from a context table, and all but the preferred one of
/// mutually exclusive roles.
fn remove_conflicting_roles(mapping: &mut Mapping) {
    if mapping.has_role(Role::LatencyColumns) {
        mapping.sources.retain(|role, _| matches!(role, Role::User | Role::Session | Role::LatencyColumns));
    } else if mapping.has_any_role(&[Role::Press, Role::Time]) {
        mapping.sources.retain(|role, _| !Role::LATENCIES.contains(role));
    }
    if !mapping.has_any_role(&Role::KEYS) && mapping.has_any_role(&Role::CONTEXT) {
        if let Some(source) = mapping.sources.remove(&Role::Press) {
            mapping.sources.entry(Role::Time).or_insert(source);
        }
        let keystroke_roles = [Role::Release, Role::Hold, Role::Direction, Role::Pressure, Role::Sample];
        mapping.sources.retain(|role, _| !keystroke_roles.contains(role));
    }
    for roles in Mapping::EXCLUSIVE_ROLES {
        let preferred_role = mapping.find_role(roles);
        mapping.sources.retain(|role, _| !roles.contains(role) || Some(*role) == preferred_role);
    }
    if !mapping.has_any_role(&Role::KEYS) {
        // A table of pressures alone is valid but gives no strokes, so it is never proposed.
        mapping.sources.remove(&Role::Pressure);
    }
    if !mapping.has_role(Role::Direction) {
        mapping.down_value = None;
    }
}

impl MappingBuilder {
    /// Assigns `role`, if it is unassigned, to the first unassigned column that satisfies `predicate`.
    fn assign_role(&mut self, role: Role, predicate: impl Fn(&Column) -> bool) {
        if self.assigned_roles.contains(&role) {
            return;
        }
        let Some(index) = self.unassigned_columns.iter().position(predicate) else { return };
        let column = self.unassigned_columns.remove(index);
        self.assigned_roles.push(role);
        if role == Role::Direction && !column.has_direction_words() {
            // A log starts with a key-down.
            self.mapping.down_value = column.values.first().cloned();
        }
        self.mapping.sources.entry(column.refine_role(role)).or_insert(column.source);
    }
}

impl Column {
    fn name(&self) -> Option<&str> {
        if let Source::ColumnName(name) = &self.source { Some(name) } else { None }
    }

    /// Whether the column is named as an identifier, as `Sample ID` is.
    fn is_identifier(&self) -> bool {
        self.has_keyword("id") || self.has_keyword("uuid")
    }

    /// Whether the column has a name such as `H.a`.
    fn is_wide_hold(&self) -> bool {
        self.name().and_then(parse_hold_column_name).is_some() && self.has_numbers()
    }

    /// The variant of `role`, which the column's name indicates, that fits its values.
    fn refine_role(&self, role: Role) -> Role {
        // The first key has no latency from a previous key.
        let starts_without_value = self.values.first().is_some_and(|value| {
            is_missing(value.as_bytes()) || value.chars().all(|character| matches!(character, '0' | '.' | ','))
        });
        match role {
            Role::DownDownNext if starts_without_value => Role::DownDownPrevious,
            Role::UpDownNext if starts_without_value => Role::UpDownPrevious,
            Role::Key if !self.has_numeric_codes() => Role::Key,
            Role::Key | Role::KeyCode if self.has_code_points() => Role::CharCode,
            Role::Key => Role::KeyCode,
            _ => role,
        }
    }

    /// Whether the values are numbers, and not just the digit keys.
    fn has_numeric_codes(&self) -> bool {
        self.has_numbers() && self.values.iter().any(|value| value.len() > 1 && is_number(value.as_bytes()))
    }

    /// Whether numeric codes are more likely Unicode code points than key codes. As key codes, the lower-case letters
    /// from `p` on are function keys, letters are 65 to 90, and no key is negative or above 255.
    fn has_code_points(&self) -> bool {
        let count_codes = |range: RangeInclusive<i32>| {
            self.values.iter().filter(|value| value.parse().is_ok_and(|code| range.contains(&code))).count()
        };
        count_codes(i32::MIN..=-1) + count_codes(112..=122) + count_codes(256..=i32::MAX) > count_codes(65..=90)
    }

    /// Whether the previewed values satisfy `predicate`. A later invalid value costs only its row, so it is ignored.
    fn all_values(&self, predicate: impl Fn(&[u8]) -> bool) -> bool {
        self.values.iter().take(MAX_PREVIEW_ROWS).all(|value| predicate(value.as_bytes()))
    }

    fn has_numbers(&self) -> bool {
        self.all_values(|value| is_missing(value) || is_number(value))
    }

    fn has_fractions(&self) -> bool {
        self.has_numbers() && !self.all_values(|value| value.iter().all(u8::is_ascii_digit))
    }

    fn has_times(&self) -> bool {
        self.has_numbers() || self.all_values(|value| value.len() > 10 && value.contains(&b':'))
    }

    fn has_direction_words(&self) -> bool {
        self.all_values(|value| parse_direction(value).is_some() || is_touch_move(value))
    }

    /// Whether the values have the type that `role` requires.
    fn is_valid_for(&self, role: Role) -> bool {
        match role {
            Role::Press | Role::Release | Role::Time => self.has_times() && !self.name().is_some_and(is_latency_name),
            Role::Hold | Role::DownDownNext | Role::UpDownNext | Role::Pressure | Role::KeyCode => self.has_numbers(),
            Role::Direction => self.has_direction_words() || self.all_values(|value| matches!(value, b"0" | b"1")),
            _ => true,
        }
    }

    /// Whether `keyword` is the column's whole name or one of its words.
    fn has_keyword(&self, keyword: &str) -> bool {
        self.name().is_some_and(|name| contains_word(name, keyword))
    }
}
