//! The report of an import: what was read, and what was skipped.

use super::{Dataset, FileError, Mapping, RowError, Source};
use crate::context::Channel;
use crate::row;
use crate::table::Table;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// The report of a whole import.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// One report for each file, in natural order of path.
    pub files: Vec<FileReport>,
    /// One preview for each distinct header that needs a mapping.
    pub unmapped_tables: Vec<Preview>,
    /// Notices about data that was excluded, renamed or not recognised.
    pub notes: Vec<Note>,
}

/// The report of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileReport {
    /// The path as given. A zip entry's path starts with that of its archive.
    pub path: String,
    /// Name of the layout that the file matched, if any.
    pub layout: Option<String>,
    /// Set if the file contributed no data.
    pub error: Option<FileError>,
    /// Number of data rows, including skipped ones.
    pub row_count: u64,
    /// Number of skipped rows.
    pub skipped_row_count: u64,
    /// The first [`FileReport::MAX_LISTED_ROWS`] skipped rows.
    pub skipped_rows: Vec<SkippedRow>,
}

/// A row that was skipped because of an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkippedRow {
    /// Line number, from 1.
    pub line: u64,
    /// The error in the row.
    pub error: RowError,
}

/// The first rows of a table that matches no layout. It represents all files with the same header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// Path of the first such file, in natural order.
    pub path: String,
    /// Number of files that the preview represents.
    pub file_count: u64,
    /// The source by which a mapping refers to each column.
    pub columns: Vec<Source>,
    /// The first data rows, with long fields truncated.
    pub rows: Vec<Vec<String>>,
    /// The mapping inferred from the column names and values. It may fail [`Mapping::validate`].
    pub proposed_mapping: Mapping,
    /// The first lines of the file in UTF-8, on which a mapping can be tested.
    pub sample: Vec<u8>,
}

/// A notice about the imported data as a whole. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// Strokes and events outside every unlock-to-lock session were excluded.
    EventsWhileLocked {
        /// Number of excluded strokes and events.
        count: usize,
    },
    /// At least 1% of the strokes are [`Key::OTHER`](crate::keystroke::Key::OTHER), so they lack key-specific features.
    UnknownKeys {
        /// Number of strokes with an unknown key.
        unknown_count: usize,
        /// Number of all strokes.
        stroke_count: usize,
    },
    /// Several Monaco files reuse user numbers, so each user's name is prefixed with the file name.
    MonacoUsersRenamed,
    /// StudentLife users with no WiFi or no GPS events were excluded.
    StudentLifeUsersExcluded {
        /// Names of the excluded users.
        users: Vec<String>,
    },
    /// StudentLife has WiFi in two forms. The one with more users was kept, or buildings if the counts are equal.
    StudentLifeWifiSelected {
        /// Number of users with building names.
        building_user_count: usize,
        /// Number of users with access point addresses.
        access_point_user_count: usize,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::EventsWhileLocked { count } => {
                write!(formatter, "Events from while a phone was locked were left out: {count}.")
            }
            Self::UnknownKeys { unknown_count, stroke_count } => write!(
                formatter,
                "{:.1}% of the keys are unknown ({unknown_count} of {stroke_count}), and keep only their timing.",
                100.0 * *unknown_count as f64 / *stroke_count as f64
            ),
            Self::MonacoUsersRenamed => {
                write!(formatter, "Each Monaco file numbers its own people, so users are named after their files.")
            }
            Self::StudentLifeUsersExcluded { users } => {
                write!(formatter, "StudentLife users who lack WiFi or GPS were left out: {}.", users.join(", "))
            }
            Self::StudentLifeWifiSelected { building_user_count, access_point_user_count } => write!(
                formatter,
                "StudentLife has WiFi as buildings for {building_user_count} users and as access points for \
                {access_point_user_count}: {} were used.",
                if access_point_user_count > building_user_count { "access points" } else { "buildings" }
            ),
        }
    }
}

impl FileReport {
    /// Maximum length of [`FileReport::skipped_rows`]. Further skipped rows are only counted.
    pub const MAX_LISTED_ROWS: usize = 100;

    pub(super) fn from_error(path: &str, error: FileError) -> Self {
        Self { path: path.into(), error: Some(error), ..Self::default() }
    }

    pub(super) fn add_skipped_row(&mut self, line: u64, error: RowError) {
        self.skipped_row_count += 1;
        if self.skipped_rows.len() < Self::MAX_LISTED_ROWS {
            self.skipped_rows.push(SkippedRow { line, error });
        }
    }
}

impl Report {
    /// The number of skipped rows in all files.
    pub fn count_skipped_rows(&self) -> u64 {
        self.files.iter().map(|file| file.skipped_row_count).sum()
    }

    /// Iterates over the path and the error of each file that contributed no data.
    pub fn file_errors(&self) -> impl Iterator<Item = (&str, &FileError)> {
        self.files.iter().filter_map(|file| Some((file.path.as_str(), file.error.as_ref()?)))
    }

    /// The sorted, distinct layout names of the files that contributed data.
    pub fn list_layouts(&self) -> Vec<&str> {
        let imported_files = self.files.iter().filter(|file| file.error.is_none());
        let names: BTreeSet<_> = imported_files.filter_map(|file| file.layout.as_deref()).collect();
        names.into_iter().collect()
    }

    /// A `file,line,reason` table of the skipped rows and files. `line` is empty for a whole file.
    pub fn to_skipped_table(&self) -> Table {
        let mut table = Table::new(["file", "line", "reason"]);
        for file in &self.files {
            let path = file.path.as_str();
            for skipped_row in &file.skipped_rows {
                table.push(row![path, skipped_row.line, skipped_row.error.to_string()]);
            }
            let unlisted_count = file.skipped_row_count - file.skipped_rows.len() as u64;
            if let Some(error) = &file.error {
                table.push(row![path, None::<u64>, error.to_string()]);
            } else if unlisted_count > 0 {
                table.push(row![path, None::<u64>, format!("{unlisted_count} more rows were skipped")]);
            }
        }
        table
    }
}

/// One row of [`Dataset::to_summary_table`].
#[derive(Clone, Copy, Default)]
struct ChannelTotals {
    user_count: usize,
    session_count: usize,
    record_count: usize,
}

impl Dataset {
    /// A `channel,users,sessions,records` table, with a row for each channel that has data and a last row for `all`.
    pub fn to_summary_table(&self) -> Table {
        const ALL_INDEX: usize = Channel::ALL.len();
        let mut totals = [ChannelTotals::default(); ALL_INDEX + 1];
        for user in &self.users {
            let totals_before_user = totals;
            for session in &user.sessions {
                let mut record_counts = [0; ALL_INDEX + 1];
                record_counts[Channel::Keystroke.index()] = session.strokes.len();
                session.events.iter().for_each(|event| record_counts[event.observation.channel().index()] += 1);
                record_counts[ALL_INDEX] = record_counts.iter().sum();
                for (total, record_count) in totals.iter_mut().zip(record_counts) {
                    total.session_count += usize::from(record_count > 0);
                    total.record_count += record_count;
                }
            }
            for (total, before) in totals.iter_mut().zip(totals_before_user) {
                total.user_count += usize::from(total.record_count > before.record_count);
            }
        }
        let mut table = Table::new(["channel", "users", "sessions", "records"]);
        let names = Channel::ALL.map(Channel::name).into_iter().chain(["all"]);
        for (name, total) in names.zip(totals).filter(|(_, total)| total.user_count > 0) {
            table.push(row![name, total.user_count, total.session_count, total.record_count]);
        }
        table
    }
}
