//! Imports files, directories and zip archives as a data set.

use anyhow::{Result, bail};
use keyprint::dataset::{Dataset, DateOrder, DecimalMark, ImportError, Importer, Mapping, Options, Preview, is_hidden};
use keyprint::table::escape_control_characters;
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Maximum number of file errors, skipped rows or proposed mappings in a message.
const MAX_LISTED_ITEMS: usize = 5;
/// The path argument that denotes standard input, and the name under which that is imported.
const STDIN_ARGUMENT: &str = "-";
const STDIN_NAME: &str = "stdin";

/// The flags of every subcommand that reads data.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading data")]
pub struct InputArgs {
    /// Read other tables, as in user=Subject,key=Key,press=Down,release=Up. Repeat it for each kind of table
    ///
    /// Roles: user, session, time, key, key_code, char_code, press, release, hold, dd_next, ud_next, dd_previous,
    /// ud_previous, latency_columns, direction, pressure, sample, wifi, latitude, longitude, app, screen, locked_until.
    /// Each takes a column's name or number (#1). The user and the session can also be @file, @folder or @folder2, or
    /// a part of that name (@file:1). Settings: file=PART_OF_NAME, unit=s|ms|us|ns|days, down=VALUE.
    /// `keyprint inspect` previews a table and proposes its mapping.
    #[arg(long, value_name = "ROLE=COLUMN,...")]
    map: Vec<Mapping>,
    /// The users' time zone, as in Europe/Madrid or +05:30 [default: UTC, or America/New_York for StudentLife]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
    /// The length of a session where the files define none [default: 30]
    #[arg(long, value_name = "MINUTES")]
    window_minutes: Option<u32>,
    /// How to read dates such as 01/02/2024, where the file is ambiguous
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,
    /// How to read numbers such as 1,234, where the file is ambiguous
    #[arg(long, value_name = "point|comma")]
    decimal_mark: Option<DecimalMark>,
}

impl InputArgs {
    /// Imports `paths` as one data set, and prints warnings about skipped data to standard error.
    ///
    /// Fails if a file named in `paths` contributes no data, or if the data set is empty.
    pub fn read_dataset(&self, paths: &[impl AsRef<Path>]) -> Result<Dataset> {
        let dataset = self.import_unchecked(paths)?;
        require_data(&dataset, paths)?;
        print_warnings(&dataset);
        Ok(dataset)
    }

    /// Imports `paths` in parallel, without printing warnings or requiring any data.
    pub fn import_unchecked(&self, paths: &[impl AsRef<Path>]) -> Result<Dataset, ImportError> {
        let defaults = Options::default();
        let importer = Importer::new(Options {
            time_zone: self.time_zone.clone(),
            window_minutes: self.window_minutes.unwrap_or(defaults.window_minutes),
            date_order: self.date_order,
            decimal_mark: self.decimal_mark,
            mappings: self.map.clone(),
            ..defaults
        })?;
        let (stdin_paths, roots): (Vec<_>, Vec<_>) = paths.iter().map(AsRef::as_ref).partition(|path| is_stdin(path));
        let files = register_files(&importer, &roots)?;
        if !stdin_paths.is_empty() {
            importer.read_stream(STDIN_NAME, io::stdin().lock())?;
        }
        files.par_iter().try_for_each(|path| {
            let path_text = path.to_string_lossy();
            let file = File::open(path).map_err(|error| ImportError::from_io(&path_text, error))?;
            importer.read(&path_text, BufReader::new(file))
        })?;
        Ok(importer.finish())
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == STDIN_ARGUMENT
}

/// Lists the distinct, visible files under `roots`, and registers each with `importer`.
fn register_files(importer: &Importer, roots: &[&Path]) -> Result<Vec<PathBuf>, ImportError> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy());
    let (mut files, mut seen_paths) = (Vec::new(), HashSet::new());
    for root in roots {
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| convert_walk_error(root, error))?;
            // A pipe is read only if it is an argument, and not if it is found in a directory.
            let is_input = entry.file_type().is_file() || entry.depth() == 0 && !entry.file_type().is_dir();
            if is_input && seen_paths.insert(entry.path().to_owned()) {
                let metadata = entry.metadata().map_err(|error| convert_walk_error(root, error))?;
                importer.register_file(&entry.path().to_string_lossy(), metadata.len())?;
                files.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

fn convert_walk_error(root: &Path, error: walkdir::Error) -> ImportError {
    let path = error.path().unwrap_or(root).display().to_string();
    // A symbolic link loop has no underlying I/O error.
    let loop_error = io::Error::other(error.to_string());
    ImportError::Io { path, cause: error.into_io_error().unwrap_or(loop_error) }
}

/// Fails if a file named in `paths` contributed no data, or if `dataset` is empty. The error lists the causes and any
/// proposed mappings.
pub fn require_data(dataset: &Dataset, paths: &[impl AsRef<Path>]) -> Result<()> {
    let Dataset { report, users, .. } = dataset;
    let named_paths: HashSet<_> = paths
        .iter()
        .map(AsRef::as_ref)
        .map(|path| if is_stdin(path) { STDIN_NAME.into() } else { path.to_string_lossy() })
        .collect();
    let errors = report.file_errors().filter(|(path, _)| users.is_empty() || named_paths.contains(*path));
    let mut lines: Vec<_> = errors.take(MAX_LISTED_ITEMS).map(|(path, error)| format!("{path}: {error}")).collect();
    if lines.is_empty() && !users.is_empty() {
        return Ok(());
    }
    if lines.is_empty() {
        lines.push("no typing and no WiFi, GPS or app events were found".into());
    }
    lines.extend(report.notes.iter().map(ToString::to_string));
    lines.extend(report.unmapped_tables.iter().take(MAX_LISTED_ITEMS).map(format_proposal));
    bail!(lines.iter().map(|line| escape_control_characters(line)).collect::<Vec<_>>().join("\n"))
}

/// The message that proposes a mapping for a previewed table, or that names the missing role.
pub fn format_proposal(Preview { path, proposed_mapping, .. }: &Preview) -> String {
    match proposed_mapping.validate() {
        Ok(()) => format!("for tables like {path}, try --map '{proposed_mapping}'"),
        Err(error) => format!("for tables like {path}, only {proposed_mapping} were recognised: {error}"),
    }
}

/// Prints skipped rows, unmapped tables and notes. Files that are not tables, such as licences, get no warning.
pub fn print_warnings(Dataset { report, simulated, .. }: &Dataset) {
    let skipped_rows = report.files.iter().flat_map(|file| file.skipped_rows.iter().map(move |row| (&file.path, row)));
    for (path, row) in skipped_rows.take(MAX_LISTED_ITEMS) {
        print_note(&format!("skipped {path}, line {}: {}", row.line, row.error));
    }
    let skipped_row_count = report.count_skipped_rows();
    if skipped_row_count > MAX_LISTED_ITEMS as u64 {
        print_note(&format!("skipped {skipped_row_count} rows in all; `keyprint inspect --skipped` lists them"));
    }
    for Preview { path, file_count, .. } in &report.unmapped_tables {
        print_note(&format!("{path} fits no layout and was not read (files like it: {file_count})"));
    }
    if *simulated {
        print_note("these people are simulated");
    }
    report.notes.iter().for_each(|note| print_note(&note.to_string()));
}

/// Prints `message`, which may contain text from a file, to standard error.
pub fn print_note(message: &str) {
    eprintln!("note: {}", escape_control_characters(message));
}
