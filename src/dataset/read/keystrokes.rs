//! Reads rows of keys: one row for each stroke, or one for each key-down and key-up.

use super::fields::FieldParser;
use super::group::{RawKeyEvent, RecordGroup, Touch};
use super::key_times::{check_release_order, convert_to_millis, infer_duration_unit, infer_time_unit};
use crate::Millis;
use crate::dataset::binding::Binding;
use crate::dataset::layout::Layout;
use crate::dataset::parse::{
    Direction, KeyNameCache, LocalTimeConverter, Row, TimeParser, is_touch_move, is_unix_millis, parse_char_code,
    parse_direction,
};
use crate::dataset::{KeyTimeError, Role, RowError, TimeUnit, ValueError};
use crate::keystroke::{Key, Pairing, Stroke, Switch};

/// Reads the keystrokes of one file. Times stay in the file's unit until [`KeystrokeReader::finish`].
pub struct KeystrokeReader<'a> {
    binding: &'a Binding,
    key_name_cache: KeyNameCache,
    /// One of [`Role::KEYS`], or `None` for a table of pressures.
    key_role: Option<Role>,
    /// [`Role::Press`] or [`Role::Time`].
    press_role: Role,
    /// [`Role::Release`] or [`Role::Hold`].
    release_role: Role,
    /// The [`Role::Sample`] field of the previous stroke.
    current_sample: Vec<u8>,
}

impl<'a> KeystrokeReader<'a> {
    /// Returns `None` if `binding` has neither a key nor a pressure.
    pub(crate) fn new(binding: &'a Binding) -> Option<Self> {
        let mapping = &binding.mapping;
        let key_role = mapping.find_role(&Role::KEYS);
        (key_role.is_some() || mapping.has_role(Role::Pressure)).then(|| Self {
            binding,
            key_name_cache: KeyNameCache::default(),
            key_role,
            press_role: if mapping.has_role(Role::Press) { Role::Press } else { Role::Time },
            release_role: if mapping.has_role(Role::Hold) { Role::Hold } else { Role::Release },
            current_sample: Vec::new(),
        })
    }

    /// Whether the key field of `row` is not empty.
    pub(crate) fn has_key(&self, row: Row, fields: &FieldParser) -> bool {
        self.key_role.is_some_and(|role| !fields.get_untrimmed_field(row, role).is_empty())
    }

    /// Adds the stroke, key event or touch of `row` to `group`. Keys that are not part of typing are ignored.
    #[inline(always)]
    pub(crate) fn add_row(
        &mut self,
        row: Row,
        fields: &mut FieldParser,
        group: &mut RecordGroup,
    ) -> Result<(), RowError> {
        let time = fields.parse_required(row, self.press_role, TimeParser::parse_time)?;
        let pressure = fields.parse_optional(row, Role::Pressure, parse_pressure)?;
        let Some(key_role) = self.key_role else {
            group.touches.extend(pressure.map(|pressure| Touch { time: Millis(time), pressure }));
            return Ok(());
        };
        let Some(switch) = parse_key(row, key_role, fields, &mut self.key_name_cache)? else { return Ok(()) };
        if self.press_role == Role::Press && fields.has_value(row, Role::Time) {
            // The mapping's unit applies to the press column, which may use a different clock from the time column.
            let date = fields.parse_required(row, Role::Time, |parser, field| parser.parse_local_time(field, None));
            group.update_start(date.ok());
        }
        let new_sample = fields.get_field(row, Role::Sample).filter(|&sample| sample != self.current_sample);
        let after_break = new_sample.is_some();
        if let Some(direction_field) = fields.get_field(row, Role::Direction) {
            if is_touch_move(direction_field) {
                return Ok(());
            }
            let direction = fields.parse_required(row, Role::Direction, |_, field| self.parse_direction(field))?;
            group.key_events.push(RawKeyEvent { time, switch, direction, pressure, after_break });
        } else {
            let release = fields.parse_optional(row, self.release_role, TimeParser::parse_time)?.map(Millis);
            group.strokes.push(Stroke { key: switch.key(), press: Millis(time), release, pressure, after_break });
        }
        if let Some(sample) = new_sample {
            sample.clone_into(&mut self.current_sample);
        }
        Ok(())
    }

    /// Parses a direction by the mapping's `down=` value, or else as a word.
    #[inline(always)]
    fn parse_direction(&self, field: &[u8]) -> Result<Direction, ValueError> {
        let digit = match field {
            [digit] | [digit, b'.' | b',', b'0'] if digit.is_ascii_digit() => Some(*digit),
            _ => None,
        };
        match (self.binding.mapping.down_value.as_ref().map(String::as_bytes), digit) {
            (Some(&[down_digit]), Some(digit)) if digit == down_digit => Ok(Direction::Down),
            (Some(_), Some(_)) => Ok(Direction::Up),
            (None, Some(_)) => Err(ValueError::AmbiguousDirection),
            (Some(down_value), None) if field.eq_ignore_ascii_case(down_value) => Ok(Direction::Down),
            (Some(down_value), None) if !field.is_empty() && !down_value.iter().all(u8::is_ascii_digit) => {
                Ok(Direction::Up)
            }
            _ => parse_direction(field).ok_or(ValueError::InvalidDirection),
        }
    }

    /// Converts the records of each group to strokes in press order and in milliseconds, and sets its start time.
    /// An undated group with no session gets `file_stem` as its session.
    pub(crate) fn finish(
        self,
        groups: &mut [RecordGroup],
        converter: &mut LocalTimeConverter,
        file_stem: &str,
    ) -> Result<(), KeyTimeError> {
        for group in groups.iter_mut() {
            group.sort_strokes();
            group.key_events.sort_by(|left, right| left.time.total_cmp(&right.time));
        }
        if self.release_role == Role::Release && !self.binding.layout.is_crowdsourced() {
            check_release_order(self.binding, self.press_role, groups)?;
        }
        let unit = infer_time_unit(self.binding, self.press_role, groups)?;
        let hold_unit = (self.release_role == Role::Hold).then(|| infer_hold_unit(groups).unwrap_or(unit));
        for group in groups {
            convert_times(group, unit, hold_unit);
            if !group.key_events.is_empty() {
                group.strokes = pair_key_events(std::mem::take(&mut group.key_events), unit);
            }
            if self.binding.layout == Layout::Klicke {
                group.strokes.dedup_by(merge_auto_repeat);
            }
            group.strokes.shrink_to_fit();
            let Some(first_stroke) = group.strokes.first() else { continue };
            if is_unix_millis(first_stroke.press.0) {
                group.start = Some(converter.convert_unix_millis(first_stroke.press.0));
            } else if group.session.is_none() {
                group.session = Some(file_stem.into());
            }
        }
        Ok(())
    }
}

/// Parses the field of `key_role`. Returns `None` for a key that is not part of typing.
#[inline(always)]
pub(crate) fn parse_key(
    row: Row,
    key_role: Role,
    fields: &mut FieldParser,
    cache: &mut KeyNameCache,
) -> Result<Option<Switch>, RowError> {
    Ok(match key_role {
        Role::Key => cache.parse(fields.get_untrimmed_field(row, key_role)),
        // A redacted key keeps its timing.
        _ if fields.get_field(row, key_role).is_some_and(<[u8]>::is_empty) => Some(Key::OTHER.into()),
        Role::KeyCode => Key::from_key_code(fields.parse_number(row, key_role)? as u32).map(Switch::from),
        _ => parse_char_code(fields.parse_number(row, key_role)? as i32),
    })
}

/// Parses a pressure, and clamps it to 1.
pub(crate) fn parse_pressure(parser: &mut TimeParser, field: &[u8]) -> Result<f32, ValueError> {
    match parser.number_parser.parse(field)? {
        // Android's `MotionEvent.getPressure` can exceed 1, depending on the screen's calibration.
        pressure @ 0.0..=4.0 => Ok(pressure.min(1.0) as f32),
        _ => Err(ValueError::PressureOutOfRange),
    }
}

/// The unit of the holds, which `Stroke::release` stores until [`convert_times`].
fn infer_hold_unit(groups: &[RecordGroup]) -> Option<TimeUnit> {
    let strokes = groups.iter().flat_map(|group| &group.strokes);
    infer_duration_unit(&mut strokes.filter_map(|stroke| stroke.release).map(|hold| hold.0).collect::<Vec<_>>())
}

/// Converts stroke and touch times from `unit` to milliseconds. If `hold_unit` is set, each `Stroke::release` stores a
/// hold in that unit.
fn convert_times(group: &mut RecordGroup, unit: TimeUnit, hold_unit: Option<TimeUnit>) {
    if unit == TimeUnit::Milliseconds && hold_unit.is_none() {
        return;
    }
    for stroke in &mut group.strokes {
        stroke.press = convert_to_millis(stroke.press.0, unit);
        stroke.release = stroke.release.map(|Millis(value)| match hold_unit {
            Some(hold_unit) => stroke.press + convert_to_millis(value, hold_unit),
            None => convert_to_millis(value, unit),
        });
    }
    for touch in &mut group.touches {
        touch.time = convert_to_millis(touch.time.0, unit);
    }
}

/// Pairs `events`, which are sorted and have times in `unit`, into strokes.
fn pair_key_events(events: Vec<RawKeyEvent>, unit: TimeUnit) -> Vec<Stroke> {
    let mut pairing = Pairing::default();
    for event in events {
        if event.after_break {
            pairing.mark_break();
        }
        let time = convert_to_millis(event.time, unit);
        match event.direction {
            Direction::Down => pairing.down(event.switch, time, event.pressure),
            Direction::Up => pairing.up(event.switch, time),
        }
    }
    pairing.finish()
}

/// Extends `previous` over `stroke` if that is an auto-repeat of it, and returns whether it is. KLiCKe logs each repeat
/// as a row whose press time equals the previous release time.
fn merge_auto_repeat(stroke: &mut Stroke, previous: &mut Stroke) -> bool {
    let is_repeat = stroke.key == previous.key && previous.release == Some(stroke.press);
    if is_repeat {
        previous.release = stroke.release;
    }
    is_repeat
}
