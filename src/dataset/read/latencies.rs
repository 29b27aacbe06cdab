//! Reads tables of latencies, which have durations between keys and no key times.
//!
//! Press times are reconstructed as cumulative sums, from zero for each session.

use super::fields::FieldParser;
use super::group::{Latency, LatencyRecord, RecordGroup};
use super::key_times::{convert_to_millis, infer_duration_unit};
use super::keystrokes::{parse_key, parse_pressure};
use crate::Millis;
use crate::dataset::binding::{Binding, WideKeyColumns};
use crate::dataset::parse::{KeyNameCache, Row, TimeParser};
use crate::dataset::{Role, RowError, TimeUnit};
use crate::keystroke::Stroke;

/// The interval that is inserted where the true one is unknown. It is long enough to count as a pause in the plain CSV,
/// which has no `after_break` column.
const BREAK_INTERVAL: Millis = Millis(60_000.0);

/// Reads the latencies of one file. They stay in the file's unit until [`LatencyReader::finish`].
pub struct LatencyReader<'a> {
    binding: &'a Binding,
    /// One of [`Role::LATENCIES`].
    latency_role: Role,
    /// The columns of each key, if each row is a whole sample.
    wide_columns: Vec<WideKeyColumns>,
    key_name_cache: KeyNameCache,
    /// The [`Role::Sample`] field of the previous row.
    current_sample: Vec<u8>,
    /// Whether a row was skipped since the last record, so that the latency to the next record is unknown.
    has_skipped_row: bool,
}

impl<'a> LatencyReader<'a> {
    /// Returns `None` if `binding` has no latency role.
    pub(crate) fn new(binding: &'a Binding) -> Option<Self> {
        Some(Self {
            binding,
            latency_role: binding.mapping.find_role(&Role::LATENCIES)?,
            wide_columns: binding.list_wide_columns(),
            key_name_cache: KeyNameCache::default(),
            current_sample: Vec::new(),
            has_skipped_row: false,
        })
    }

    /// Records that a row was skipped, so that the next record follows a break.
    pub(crate) fn skip_row(&mut self) {
        self.has_skipped_row = true;
    }

    /// Adds the key or keys of `row` to `group`. On an error, `group` is unchanged.
    pub(crate) fn add_row(
        &mut self,
        row: Row,
        fields: &mut FieldParser,
        group: &mut RecordGroup,
    ) -> Result<(), RowError> {
        let Some(key_role) = self.binding.mapping.find_role(&Role::KEYS) else {
            group.latency_records.extend(self.parse_wide_row(row, fields)?);
            return Ok(());
        };
        let key = parse_key(row, key_role, fields, &mut self.key_name_cache)?.map(|switch| switch.key());
        let hold = fields.parse_optional(row, Role::Hold, TimeParser::parse_time)?;
        let pressure = fields.parse_optional(row, Role::Pressure, parse_pressure)?;
        let is_from_release = matches!(self.latency_role, Role::UpDownNext | Role::UpDownPrevious);
        let duration = fields.parse_optional(row, self.latency_role, TimeParser::parse_time)?;
        let latency = duration.map(|duration| Latency { duration, is_from_release });
        let sample = fields.get_field(row, Role::Sample).unwrap_or_default();
        let after_break = std::mem::take(&mut self.has_skipped_row) || sample != self.current_sample;
        sample.clone_into(&mut self.current_sample);
        group.latency_records.push(LatencyRecord { key, hold, latency, pressure, after_break });
        Ok(())
    }

    fn parse_wide_row(&self, row: Row, fields: &mut FieldParser) -> Result<Vec<LatencyRecord>, RowError> {
        let mut records = Vec::with_capacity(self.wide_columns.len());
        for columns in &self.wide_columns {
            let hold = fields.parse_duration_at(row, Some(columns.hold_index))?;
            let duration = fields.parse_duration_at(row, columns.latency_index)?;
            let latency = duration.map(|duration| Latency { duration, is_from_release: columns.is_from_release });
            let after_break = records.is_empty();
            records.push(LatencyRecord { key: columns.key, hold, latency, pressure: None, after_break });
        }
        Ok(records)
    }

    /// Converts the records of each group to strokes. A group with no session gets `file_stem` as its session.
    pub(crate) fn finish(self, groups: &mut [RecordGroup], file_stem: &str) {
        let infer_unit = |get_duration: fn(&LatencyRecord) -> Option<f64>| {
            let records = groups.iter().flat_map(|group| &group.latency_records);
            let mut durations: Vec<_> = records.filter_map(get_duration).collect();
            let unit = self.binding.mapping.unit.or_else(|| infer_duration_unit(&mut durations));
            unit.unwrap_or(TimeUnit::Milliseconds)
        };
        let hold_unit = infer_unit(|record| record.hold);
        let latency_unit = infer_unit(|record| Some(record.latency?.duration));
        for group in groups {
            let records = std::mem::take(&mut group.latency_records);
            group.strokes = self.reconstruct_strokes(&records, hold_unit, latency_unit);
            group.session.get_or_insert_with(|| file_stem.into());
        }
    }

    fn reconstruct_strokes(
        &self,
        records: &[LatencyRecord],
        hold_unit: TimeUnit,
        latency_unit: TimeUnit,
    ) -> Vec<Stroke> {
        let is_from_previous = matches!(self.latency_role, Role::DownDownPrevious | Role::UpDownPrevious);
        let get_hold = |record: &LatencyRecord| Some(convert_to_millis(record.hold?, hold_unit));
        let compute_interval = |previous: &LatencyRecord, record: &LatencyRecord| {
            let latency = if is_from_previous { record.latency? } else { previous.latency? };
            let origin = if latency.is_from_release { get_hold(previous)? } else { Millis(0.0) };
            let interval = origin + convert_to_millis(latency.duration, latency_unit);
            (!record.after_break && interval.0 >= 0.0).then_some(interval)
        };
        // Rounding to 0.001 ms prevents floating-point error from accumulating.
        let add_duration = |time: Millis, duration: Millis| Millis(((time + duration).0 * 1e3).round() / 1e3);

        let mut strokes = Vec::with_capacity(records.len());
        let (mut press, mut after_break) = (Millis(0.0), false);
        for (index, record) in records.iter().enumerate() {
            if index > 0 {
                let interval = compute_interval(&records[index - 1], record);
                after_break |= interval.is_none();
                press = add_duration(press, interval.unwrap_or(BREAK_INTERVAL));
            }
            let Some(key) = record.key else { continue };
            let release = get_hold(record).map(|hold| add_duration(press, hold));
            strokes.push(Stroke { key, press, release, pressure: record.pressure, after_break });
            after_break = false;
        }
        strokes
    }
}
