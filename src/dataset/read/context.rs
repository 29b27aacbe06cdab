//! Reads rows of WiFi, GPS, app and screen events.

use super::fields::FieldParser;
use super::group::{RecordGroup, ScreenState};
use crate::context::{Event, NameHash, NameTable, Observation, Position};
use crate::dataset::binding::Binding;
use crate::dataset::layout::Layout;
use crate::dataset::parse::{Row, parse_degrees, to_text};
use crate::dataset::{Role, RowError, ValueError};
use crate::table::unescape_formula;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Reads the context events of one file.
pub struct ContextReader {
    layout: Layout,
    names: NameTable,
    /// For each distinct field read so far, the range of its names in `cached_names`.
    name_ranges: FxHashMap<Box<[u8]>, Range<usize>>,
    cached_names: Vec<NameHash>,
}

impl ContextReader {
    /// Returns `None` if `binding` has no context role.
    pub(crate) fn new(binding: &Binding) -> Option<Self> {
        binding.mapping.has_any_role(&Role::CONTEXT).then(|| Self {
            layout: binding.layout,
            names: NameTable::default(),
            name_ranges: FxHashMap::default(),
            cached_names: Vec::new(),
        })
    }

    /// The network and app names that were interned.
    pub(crate) fn into_names(self) -> NameTable {
        self.names
    }

    /// Adds the events of `row` to `group`. On an error, `group` is unchanged.
    #[inline(always)]
    pub(crate) fn add_row(
        &mut self,
        row: Row,
        fields: &mut FieldParser,
        group: &mut RecordGroup,
    ) -> Result<(), RowError> {
        let time = fields.parse_local_time(row, Role::Time)?;
        let has_position = fields.has_value(row, Role::Latitude) || fields.has_value(row, Role::Longitude);
        let position = if has_position { Some(parse_position(row, fields)?) } else { None };
        let screen_state = fields.parse_optional(row, Role::Screen, |_, field| parse_screen_state(field))?;
        let has_lock = fields.has_value(row, Role::LockedUntil);
        let lock_end = if has_lock { Some(fields.parse_local_time(row, Role::LockedUntil)?) } else { None };
        let (has_wifi, has_app) = (fields.has_value(row, Role::Wifi), fields.has_value(row, Role::App));
        if !(has_wifi || has_position || has_app || has_lock || screen_state.is_some()) {
            return Err(RowError::MissingEvent);
        }

        group.screen_changes.extend(screen_state.map(|state| (time, state)));
        group.lock_intervals.extend(lock_end.map(|end| (time, end)));
        // StudentLife's sessions are whole minutes, so a repeat within a minute is redundant.
        let skips_repeats = self.layout.is_studentlife();
        let mut add_event = |observation| {
            let is_repeated =
                |last: &Event| last.observation == observation && last.time.0 / 60 == time.0 / 60 && last.time <= time;
            if !(skips_repeats && group.events.last().is_some_and(is_repeated)) {
                group.events.push(Event { time, observation });
            }
        };
        if let Some(position) = position {
            add_event(Observation::Gps(position));
        }
        if has_wifi {
            let names = self.get_names(fields.get_untrimmed_field(row, Role::Wifi));
            names.iter().for_each(|&name| add_event(Observation::Wifi(name)));
        }
        if has_app {
            let names = self.get_names(fields.get_untrimmed_field(row, Role::App));
            names.iter().for_each(|&name| add_event(Observation::App(name)));
        }
        Ok(())
    }

    /// The interned names in `field`.
    #[inline(always)]
    fn get_names(&mut self, field: &[u8]) -> &[NameHash] {
        let range = self.name_ranges.get(field).cloned().unwrap_or_else(|| self.intern_names(field));
        &self.cached_names[range]
    }

    /// Interns the names in `field`, and returns their range in `cached_names`.
    fn intern_names(&mut self, field: &[u8]) -> Range<usize> {
        let start = self.cached_names.len();
        let text = if self.layout.is_plain() { unescape_formula(to_text(field)) } else { to_text(field) };
        let is_mac_address = text.len() == 17 && text.matches(':').count() == 5;
        if self.layout == Layout::StudentLifeBuildings {
            self.cached_names.extend(parse_buildings(text).map(|building| self.names.intern(&building)));
        } else if is_mac_address {
            // Loggers write hexadecimal digits in either case.
            self.cached_names.push(self.names.intern(&text.to_lowercase()));
        } else {
            self.cached_names.push(self.names.intern(text));
        }
        let range = start..self.cached_names.len();
        self.name_ranges.insert(field.into(), range.clone());
        range
    }
}

/// Splits StudentLife's `in[hall]` or `near[hall; library; ]` into one name for each building, such as `near hall`.
fn parse_buildings(text: &str) -> impl Iterator<Item = String> {
    let (relation, buildings) = text.trim_end_matches(']').split_once('[').unwrap_or(("in", text));
    let buildings = buildings.split(';').map(str::trim).filter(|building| !building.is_empty());
    buildings.map(move |building| format!("{relation} {building}").to_lowercase())
}

fn parse_position(row: Row, fields: &mut FieldParser) -> Result<Position, RowError> {
    let latitude = fields.parse_required(row, Role::Latitude, |_, field| parse_degrees(field))?;
    let longitude = fields.parse_required(row, Role::Longitude, |_, field| parse_degrees(field))?;
    if latitude == 0.0 && longitude == 0.0 {
        return Err(RowError::NoGpsFix);
    }
    Position::from_degrees(latitude, longitude).ok_or(RowError::PositionOutOfRange { latitude, longitude })
}

/// The numeric codes are AWARE's.
fn parse_screen_state(field: &[u8]) -> Result<ScreenState, ValueError> {
    match to_text(field).to_lowercase().trim_end_matches(".0") {
        "0" | "off" => Ok(ScreenState::Off),
        "1" | "on" => Ok(ScreenState::On),
        "2" | "lock" | "locked" => Ok(ScreenState::Locked),
        "3" | "unlock" | "unlocked" => Ok(ScreenState::Unlocked),
        _ => Err(ValueError::InvalidScreenState),
    }
}
