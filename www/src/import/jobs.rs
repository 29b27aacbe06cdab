//! The worker's part: it reads or simulates a data set, and keeps it for the pages' jobs.

use super::blob::Opening;
use crate::ui::Dropped;
use crate::worker::{Job, JobError, Reporter, keep};
use gloo_timers::future::TimeoutFuture;
use keyprint::dataset::simulate::Population;
use keyprint::dataset::{Dataset, FileReport, ImportError, Importer, Options, Preview};
use keyprint::table::Table;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::io::{BufReader, Cursor};

/// How many files are being opened ahead of the one that is read.
const AHEAD: usize = 8;
/// How many rows a table in the panel shows.
const SHOWN_ROWS: usize = 100;
const TRIAL_ROWS: usize = 5;

/// What the panel shows of a data set.
#[derive(Serialize, Deserialize)]
pub struct Overview {
    /// With none, the worker has kept the data set that it had.
    pub users: usize,
    pub simulated: bool,
    pub channels: Table,
    pub layouts: Vec<String>,
    pub files_read: usize,
    pub files_unread: usize,
    pub skipped_rows: u64,
    pub notes: Vec<String>,
    /// The start of the list of what was left out, and all of it as CSV.
    pub left_out: (Table, String),
    pub unmapped: Vec<Preview>,
}

/// Keeps `dataset`, unless it is empty or the job has been cancelled meanwhile.
async fn adopt(mut dataset: Dataset, reporter: &Reporter<()>) -> Result<Overview, JobError> {
    let report = std::mem::take(&mut dataset.report);
    let mut left_out = report.to_skipped_table();
    let csv = left_out.to_csv();
    left_out.rows.truncate(SHOWN_ROWS);
    let files_unread = report.file_errors().count();
    let overview = Overview {
        users: dataset.users.len(),
        simulated: dataset.simulated,
        channels: dataset.to_summary_table(),
        layouts: report.list_layouts().into_iter().map(String::from).collect(),
        files_read: report.files.len() - files_unread,
        files_unread,
        skipped_rows: report.count_skipped_rows(),
        notes: report.notes.iter().map(ToString::to_string).collect(),
        left_out: (left_out, csv),
        unmapped: report.unmapped_tables,
    };
    TimeoutFuture::new(0).await;
    reporter.pause().await?;
    if overview.users > 0 {
        keep(dataset);
    }
    Ok(overview)
}

/// Generates a simulated data set.
#[derive(Serialize, Deserialize)]
pub struct Simulate(pub Population);

impl Job for Simulate {
    type Update = ();
    type Output = Overview;

    async fn run(self, reporter: &Reporter<()>) -> Result<Overview, JobError> {
        adopt(self.0.generate(), reporter).await
    }
}

/// Imports files as one data set.
#[derive(Serialize, Deserialize)]
pub struct Import {
    /// The tables and zip archives to read.
    pub files: Vec<Dropped>,
    /// The options for all files.
    pub options: Options,
}

impl Job for Import {
    type Update = ();
    type Output = Overview;

    async fn run(self, reporter: &Reporter<()>) -> Result<Overview, JobError> {
        let importer = Importer::new(self.options)?;
        let mut total = 1.0;
        for Dropped { path, file } in &self.files {
            importer.register_file(path, file.size() as u64)?;
            total += file.size();
        }
        let mut unopened = self.files.iter().map(|dropped| (dropped, Opening::new(&dropped.file)));
        let mut opening: VecDeque<_> = unopened.by_ref().take(AHEAD).collect();
        let mut done = 0.0;
        while let Some((Dropped { path, file }, next)) = opening.pop_front() {
            opening.extend(unopened.next());
            let progress = |position| reporter.progress(&format!("Reading {path}…"), (done + position as f64) / total);
            progress(0);
            let reader = next.reader(progress).await.map_err(|error| ImportError::from_io(path, error))?;
            importer.read(path, BufReader::new(reader))?;
            done += file.size();
            reporter.pause().await?;
        }
        adopt(importer.finish(), reporter).await
    }
}

/// Reads the first rows of a table, to show what a mapping makes of them.
#[derive(Serialize, Deserialize)]
pub struct TryMapping {
    /// Path of the table's file.
    pub path: String,
    /// The first lines of the file.
    pub sample: Vec<u8>,
    /// The options, with the mapping to test.
    pub options: Options,
}

impl Job for TryMapping {
    type Update = ();
    type Output = (FileReport, Table);

    async fn run(self, _: &Reporter<()>) -> Result<Self::Output, JobError> {
        let importer = Importer::new(self.options)?;
        importer.read(&self.path, Cursor::new(self.sample))?;
        let mut dataset = importer.finish();
        let report = dataset.report.files.pop().unwrap_or_default();
        let ((key_columns, keys), (event_columns, events)) = (dataset.export_keystrokes(), dataset.export_events());
        let (columns, rows) = match Vec::from_iter(keys.take(TRIAL_ROWS)) {
            keys if keys.is_empty() => (event_columns, events.take(TRIAL_ROWS).collect()),
            keys => (key_columns, keys),
        };
        Ok((report, Table { rows, ..Table::new(columns.iter().copied()) }))
    }
}
