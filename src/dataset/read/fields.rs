//! Access to a row's fields by role, parsed in the file's number and date formats.

use crate::context::LocalTime;
use crate::dataset::binding::Binding;
use crate::dataset::parse::{Row, TimeParser, infer_date_order, infer_decimal_mark, is_missing, to_excerpt};
use crate::dataset::{DecimalMark, Role, RowError, ValueError};

/// The roles, other than latencies, whose values are numbers or dates.
const NUMERIC_ROLES: &[Role] = &[
    Role::Time,
    Role::Press,
    Role::Release,
    Role::Hold,
    Role::Pressure,
    Role::Latitude,
    Role::Longitude,
    Role::LockedUntil,
];
/// Format inference stops after this many rows, unless they have a number or a date that is still ambiguous.
const MIN_INFERENCE_ROWS: usize = 50;

/// Parses the fields of one table.
pub struct FieldParser<'a> {
    binding: &'a Binding,
    /// The column index of each role, indexed by the role's discriminant.
    column_indices: [Option<usize>; Role::COUNT],
    pub(super) time_parser: TimeParser,
}

impl<'a> FieldParser<'a> {
    /// If `time_parser` has no decimal mark or date order, they are inferred from the rows in `head`.
    pub(crate) fn new(binding: &'a Binding, mut time_parser: TimeParser, head: &[u8]) -> Self {
        let numeric_roles = NUMERIC_ROLES.iter().chain(&Role::LATENCIES);
        let numeric_columns: Vec<_> = numeric_roles.filter_map(|&role| binding.find_column(role)).collect();
        infer_formats(binding, &numeric_columns, head, &mut time_parser);
        let mut column_indices = [None; Role::COUNT];
        Role::iter().for_each(|role| column_indices[role as usize] = binding.find_column(role));
        Self { binding, column_indices, time_parser }
    }

    /// Rejects a row with more values than the header has columns, since its fields are misaligned.
    #[inline(always)]
    pub(crate) fn check_field_count(&self, row: Row) -> Result<(), RowError> {
        let column_count = self.binding.schema.column_count();
        if row.is_empty_from(column_count) {
            return Ok(());
        }
        Err(RowError::TooManyFields { field_count: row.field_count(), column_count })
    }

    /// The trimmed field, or `None` if no column has `role`.
    #[inline(always)]
    pub(crate) fn get_field<'r>(&self, row: Row<'r>, role: Role) -> Option<&'r [u8]> {
        Some(row.field(self.column_indices[role as usize]?))
    }

    /// The field with any surrounding whitespace. It is empty if no column has `role`.
    #[inline(always)]
    pub(crate) fn get_untrimmed_field<'r>(&self, row: Row<'r>, role: Role) -> &'r [u8] {
        self.column_indices[role as usize].map_or(&[], |index| row.untrimmed_field(index))
    }

    /// Whether `row` has a value for `role` that is neither empty nor a missing-value marker.
    #[inline(always)]
    pub(crate) fn has_value(&self, row: Row, role: Role) -> bool {
        self.get_field(row, role).is_some_and(|field| !is_missing(field))
    }

    /// Parses the field of `role` with `parse`, and adds the column name and the value to any error.
    #[inline(always)]
    pub(crate) fn parse_required<T>(
        &mut self,
        row: Row,
        role: Role,
        parse: impl FnOnce(&mut TimeParser, &[u8]) -> Result<T, ValueError>,
    ) -> Result<T, RowError> {
        let field = self.get_field(row, role).unwrap_or_default();
        parse(&mut self.time_parser, field).map_err(|cause| self.add_column_context(role, field, cause))
    }

    /// Like [`Self::parse_required`], but returns `None` if the value is missing or no column has `role`.
    #[inline(always)]
    pub(crate) fn parse_optional<T>(
        &mut self,
        row: Row,
        role: Role,
        parse: impl FnOnce(&mut TimeParser, &[u8]) -> Result<T, ValueError>,
    ) -> Result<Option<T>, RowError> {
        let Some(field) = self.get_field(row, role).filter(|field| !is_missing(field)) else { return Ok(None) };
        parse(&mut self.time_parser, field).map(Some).map_err(|cause| self.add_column_context(role, field, cause))
    }

    #[inline(always)]
    pub(crate) fn parse_number(&mut self, row: Row, role: Role) -> Result<f64, RowError> {
        self.parse_required(row, role, |parser, field| parser.number_parser.parse(field))
    }

    #[inline(always)]
    pub(crate) fn parse_local_time(&mut self, row: Row, role: Role) -> Result<LocalTime, RowError> {
        let unit = self.binding.mapping.unit;
        self.parse_required(row, role, |parser, field| parser.parse_local_time(field, unit))
    }

    /// Parses the duration in the column at `index`. Returns `None` if the value or the column is missing.
    pub(crate) fn parse_duration_at(&mut self, row: Row, index: Option<usize>) -> Result<Option<f64>, RowError> {
        let Some(index) = index.filter(|&index| !is_missing(row.field(index))) else { return Ok(None) };
        let to_error =
            |cause| create_value_error(self.binding.schema.column_names[index].clone(), row.field(index), cause);
        self.time_parser.parse_time(row.field(index)).map(Some).map_err(to_error)
    }

    #[cold]
    fn add_column_context(&self, role: Role, field: &[u8], cause: ValueError) -> RowError {
        create_value_error(self.binding.get_column_label(role), field, cause)
    }
}

/// The error for an invalid `field` in `column`.
fn create_value_error(column: String, field: &[u8], cause: ValueError) -> RowError {
    if field.is_empty() {
        return RowError::EmptyValue { column };
    }
    RowError::InvalidValue { column, value: to_excerpt(field), cause }
}

/// Sets the decimal mark and the date order of `parser`, where unset, from the first unambiguous value in `columns`.
fn infer_formats(binding: &Binding, columns: &[usize], head: &[u8], parser: &mut TimeParser) {
    let TimeParser { number_parser, date_order, .. } = parser;
    let decimal_mark = &mut number_parser.decimal_mark;
    let (mut row_count, mut has_fraction, mut has_non_iso_date) = (0, false, false);
    binding.schema.visit_rows(head, |row| {
        for field in columns.iter().map(|&index| row.field(index)) {
            if field.contains(&b':') {
                has_non_iso_date |= field.get(4) != Some(&b'-');
                if has_non_iso_date && date_order.is_none() {
                    *date_order = infer_date_order(field);
                }
            } else if field.contains(&b'.') || field.contains(&b',') {
                has_fraction = true;
                *decimal_mark = decimal_mark.or_else(|| infer_decimal_mark(field));
            }
        }
        row_count += 1;
        let is_ambiguous = has_fraction && decimal_mark.is_none() || has_non_iso_date && date_order.is_none();
        row_count < MIN_INFERENCE_ROWS || is_ambiguous
    });
    // Locales that delimit fields with commas use a decimal point.
    if binding.schema.delimiter == b',' {
        decimal_mark.get_or_insert(DecimalMark::Point);
    }
    number_parser.has_semicolon_delimiter = binding.schema.delimiter == b';';
}
