//! The `keyprint` command.

mod accuracy;
mod classifiers;
mod convert;
mod input;
mod inspect;
mod method;
mod output;
mod score;
mod simulate;
mod study;
mod train;

use anyhow::Result;
use clap::{Parser, Subcommand};
use keyprint::table::escape_control_characters;
use output::Format;
use std::process::ExitCode;

/// With the system allocator, allocation takes up to half of the import time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Verifies users by their keystroke dynamics, and by their WiFi, GPS and app context.
#[derive(Parser)]
#[command(name = "keyprint", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to print the results
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    Score(score::Args),
    Train(train::Args),
    Study(study::Args),
    /// Show the users, sessions and channels in a data set, and what could not be read
    Inspect(inspect::Args),
    Classifiers(classifiers::Args),
    /// Print a data set as the plain keystroke or context CSV
    Convert(convert::Args),
    /// Print a simulated population as the plain keystroke or context CSV
    Simulate(simulate::Args),
    Accuracy(accuracy::Args),
}

fn run(Cli { command, format }: Cli) -> Result<()> {
    match command {
        Command::Score(args) => score::run(args, format),
        Command::Study(args) => study::run(args, format),
        Command::Train(args) => train::run(args, format),
        Command::Inspect(args) => inspect::run(args, format),
        Command::Classifiers(args) => classifiers::run(args, format),
        Command::Convert(args) => convert::run(args, format),
        Command::Simulate(args) => simulate::run(args, format),
        Command::Accuracy(args) => accuracy::run(args, format),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    for line in format!("error: {error:#}").lines() {
        eprintln!("{}", escape_control_characters(line));
    }
    ExitCode::FAILURE
}
