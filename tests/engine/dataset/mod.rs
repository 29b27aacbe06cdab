//! Importing and simulating data sets. Every file here is written from scratch in its set's layout.

mod formats;
mod fuzz;
mod key_names;
mod key_times;
mod latencies;
mod layouts;
mod limits;
mod mapper;
mod names;
mod sessions;
mod simulation;

use keyprint::dataset::{Dataset, ImportError, Importer, Options};
use std::io::{Cursor, Write};

const PLAIN_HEADER: &str = "user,session,key,press_ms,release_ms\n";

/// The file `name` of `tests/fixtures/import`, as the only file of an import.
fn load_fixture(name: &str) -> [(&str, String); 1] {
    [(name, std::fs::read_to_string(format!("{}/tests/fixtures/import/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap())]
}

fn try_import_files(files: &[(&str, impl AsRef<[u8]>)], options: Options) -> Result<Dataset, ImportError> {
    let importer = Importer::new(options)?;
    for (path, content) in files {
        importer.register_file(path, content.as_ref().len() as u64)?;
        importer.read(path, Cursor::new(content))?;
    }
    Ok(importer.finish())
}

fn import_files(files: &[(&str, impl AsRef<[u8]>)]) -> Dataset {
    try_import_files(files, Options::default()).unwrap()
}

/// The message of the error with which the import of `files` fails.
fn get_import_error(files: &[(&str, impl AsRef<[u8]>)], options: Options) -> String {
    try_import_files(files, options).unwrap_err().to_string()
}

/// Imports with the mappings that the previews propose.
fn import_with_proposals(files: &[(&str, impl AsRef<[u8]>)]) -> Dataset {
    let unmapped = import_files(files);
    assert!(unmapped.users.is_empty());
    let proposals: Vec<_> =
        unmapped.report.unmapped_tables.iter().map(|preview| preview.proposed_mapping.to_string()).collect();
    try_import_files(files, options_with_mappings(&proposals.iter().map(String::as_str).collect::<Vec<_>>())).unwrap()
}

fn options_with_mappings(mappings: &[&str]) -> Options {
    Options { mappings: mappings.iter().map(|mapping| mapping.parse().unwrap()).collect(), ..Options::default() }
}

fn format_row(cells: Vec<keyprint::table::Cell>) -> String {
    cells.iter().map(ToString::to_string).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Each stroke as `user session key press release pressure`.
fn format_strokes(dataset: &Dataset) -> Vec<String> {
    dataset.export_keystrokes().1.map(format_row).collect()
}

/// Each event as `user session time value`.
fn format_events(dataset: &Dataset) -> Vec<String> {
    dataset.export_events().1.map(format_row).collect()
}

fn create_zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
