//! Resolution of mappings and known layouts against a table's header.

use super::layout::{KNOWN_TABLES, Layout, TableDefinition};
use super::path::{get_stem, is_latency_name, normalise_name};
use super::schema::Schema;
use super::{FileError, Mapping, Role, Source};
use crate::keystroke::Key;

/// A valid mapping, with the schema of a table that has all of its columns.
pub struct Binding {
    pub layout: Layout,
    pub mapping: Mapping,
    pub schema: Schema,
}

/// The columns of one key in a table that has [`Role::LatencyColumns`].
pub struct WideKeyColumns {
    /// `None` for a key that is not part of typing.
    pub key: Option<Key>,
    pub hold_index: usize,
    /// The column of the latency to the next key. `None` for the last key.
    pub latency_index: Option<usize>,
    /// Whether that latency is up-down, and not down-down.
    pub is_from_release: bool,
}

impl Binding {
    /// Binds the first of `custom_tables`, or else of the known tables, that matches the file starting with `head`.
    pub(crate) fn find(path: &str, head: &[u8], custom_tables: &[TableDefinition]) -> Option<Self> {
        Self::find_among(path, head, custom_tables).or_else(|| Self::find_among(path, head, &KNOWN_TABLES))
    }

    fn find_among(path: &str, head: &[u8], tables: &[TableDefinition]) -> Option<Self> {
        let stem = get_stem(path);
        let normalised_stem: String = normalise_name(stem).collect();
        let applies_to_file = |table: &&TableDefinition| {
            let filter: String = normalise_name(table.required.file_filter.as_deref().unwrap_or_default()).collect();
            normalised_stem.contains(&filter) && !table.layout.excludes_file(stem)
        };
        let needs_header = |table: &&TableDefinition| {
            table.required.sources.values().any(|source| matches!(source, Source::ColumnName(_)))
        };
        let (named_tables, numbered_tables): (Vec<_>, Vec<_>) =
            tables.iter().filter(applies_to_file).partition(needs_header);
        let bind_first =
            |tables: &[&TableDefinition], schema: Schema| tables.iter().find_map(|table| Self::bind(table, &schema));

        if !named_tables.is_empty()
            && let Some(binding) = Schema::list_candidates(head).find_map(|schema| bind_first(&named_tables, schema))
        {
            return Some(binding);
        }
        if numbered_tables.is_empty() { None } else { bind_first(&numbered_tables, Schema::infer(head)?) }
    }

    fn bind(table: &TableDefinition, schema: &Schema) -> Option<Self> {
        if !list_missing_columns(table, schema).is_empty() {
            return None;
        }
        let mut mapping = table.required.clone();
        let optional_sources = table.optional.sources.iter().filter(|(_, source)| schema.find_column(source).is_some());
        mapping.sources.extend(optional_sources.map(|(&role, source)| (role, source.clone())));
        mapping.validate().ok()?;
        Some(Self { layout: table.layout, mapping, schema: schema.clone() })
    }

    /// The index of the column that has `role`.
    pub(crate) fn find_column(&self, role: Role) -> Option<usize> {
        self.schema.find_column(self.mapping.sources.get(&role)?)
    }

    /// The name of the column that has `role` for use in messages, or the role's name if the column has none.
    pub(crate) fn get_column_label(&self, role: Role) -> String {
        let column_name = self.find_column(role).map(|index| self.schema.column_names[index].as_str());
        column_name.filter(|name| !name.is_empty()).unwrap_or(role.name()).into()
    }

    /// The name of a column that is mapped as a key time although it is named as a latency.
    pub(crate) fn find_latency_mapped_as_time(&self) -> Option<String> {
        let time_role = self.mapping.find_role(&[Role::Press, Role::Time])?;
        let is_latency = matches!(&self.mapping.sources[&time_role], Source::ColumnName(name) if is_latency_name(name));
        (is_latency && self.mapping.has_any_role(&Role::KEYS)).then(|| self.get_column_label(time_role))
    }

    /// The columns of each key from [`Role::LatencyColumns`] on. The result is empty unless that column is the first of
    /// N holds, and there are N - 1 down-down or up-down latencies.
    pub(crate) fn list_wide_columns(&self) -> Vec<WideKeyColumns> {
        let names = &self.schema.column_names;
        let is_hold = |&index: &usize| parse_hold_column_name(&names[index]).is_some();
        let Some(start) = self.find_column(Role::LatencyColumns).filter(is_hold) else { return Vec::new() };
        let find_latencies = |prefix| -> Vec<_> {
            (start..names.len()).filter(|&index| strip_column_prefix(&names[index], prefix).is_some()).collect()
        };
        let is_from_release = find_latencies("DD").is_empty();
        let latency_indices = find_latencies(if is_from_release { "UD" } else { "DD" });
        let holds = (start..names.len()).filter_map(|index| Some((index, parse_hold_column_name(&names[index])?)));
        let to_columns = |(key_index, (hold_index, key_name))| WideKeyColumns {
            key: Key::from_name(key_name),
            hold_index,
            latency_index: latency_indices.get::<usize>(key_index).copied(),
            is_from_release,
        };
        let columns: Vec<_> = holds.enumerate().map(to_columns).collect();
        if columns.len() == latency_indices.len() + 1 { columns } else { Vec::new() }
    }

    /// The name of a mapped column that occurs twice in the header.
    pub(crate) fn find_duplicate_column(&self) -> Option<&str> {
        self.mapping.sources.values().find_map(|source| match source {
            Source::ColumnName(name) if self.schema.find_columns_named(name).count() > 1 => Some(name.as_str()),
            _ => None,
        })
    }
}

/// The key name in the name of a hold column: `a` in `H.a`, and `r` in `H.Shift.r`.
pub(crate) fn parse_hold_column_name(name: &str) -> Option<&str> {
    let key_name = strip_column_prefix(name, "H")?;
    Some(key_name.strip_prefix("Shift.").unwrap_or(key_name))
}

/// The part of `name` after `prefix`, in either case, and a dot or an underscore.
fn strip_column_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, suffix) = name.split_once(['.', '_'])?;
    start.eq_ignore_ascii_case(prefix).then_some(suffix)
}

/// The error for a file that matches no table, if it has at least half of the columns of one.
pub(crate) fn diagnose_partial_match(head: &[u8], custom_tables: &[TableDefinition]) -> Option<FileError> {
    /// Fewer columns than this match a known layout by chance.
    const MIN_KNOWN_COLUMNS: usize = 3;
    let mut matches = Vec::new();
    for schema in Schema::list_candidates(head) {
        for table in custom_tables.iter().chain(KNOWN_TABLES.iter().filter(|table| table.marker_columns.is_empty())) {
            let named_sources =
                table.required.sources.values().filter(|source| matches!(source, Source::ColumnName(_)));
            let present_count = named_sources.filter_map(|source| schema.find_column(source)).count();
            let missing_columns = list_missing_columns(table, &schema);
            let is_significant = present_count >= MIN_KNOWN_COLUMNS || table.layout == Layout::Mapped;
            if is_significant && (1..=present_count).contains(&missing_columns.len()) {
                matches.push((table.layout, missing_columns));
            }
        }
    }
    let best_match = matches.into_iter().min_by_key(|(layout, columns)| (*layout != Layout::Mapped, columns.len()));
    best_match.map(|(layout, columns)| match layout {
        Layout::Mapped => FileError::MissingMappedColumns { columns },
        _ => FileError::MissingLayoutColumns { layout: layout.name().into(), columns },
    })
}

/// The required and marker columns of `table` that `schema` lacks.
fn list_missing_columns(table: &TableDefinition, schema: &Schema) -> Vec<String> {
    let sources = table.required.sources.values();
    let missing_sources = sources.filter(|source| source.is_column() && schema.find_column(source).is_none());
    let missing_markers = table.marker_columns.iter().filter(|name| schema.find_columns_named(name).next().is_none());
    missing_sources.map(ToString::to_string).chain(missing_markers.map(ToString::to_string)).collect()
}
