//! `keyprint convert`: any data set as the plain keystroke or context CSV.

use crate::input::InputArgs;
use crate::output::Format;
use anyhow::{Result, ensure};
use keyprint::dataset::Dataset;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Files, directories and zips, read as one data set. - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the WiFi, GPS and app events instead of the keystrokes
    #[arg(long)]
    context: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, format: Format) -> Result<()> {
    print_plain_table(&args.input.read_dataset(&args.paths)?, args.context, format)
}

/// Prints the context events of `dataset` if `prints_context` is set, and otherwise its keystrokes. The output is meant
/// for a file, so it is CSV unless `format` is JSON.
pub fn print_plain_table(dataset: &Dataset, prints_context: bool, format: Format) -> Result<()> {
    let format = if format == Format::Json { format } else { Format::Csv };
    if prints_context {
        ensure!(dataset.sessions().any(|session| !session.events.is_empty()), "there are no WiFi, GPS or app events");
        let (columns, rows) = dataset.export_events();
        return format.print_rows(columns, rows);
    }
    let has_strokes = dataset.sessions().any(|session| !session.strokes.is_empty());
    ensure!(has_strokes, "there are no keystrokes: --context prints events");
    let (columns, rows) = dataset.export_keystrokes();
    format.print_rows(columns, rows)
}
