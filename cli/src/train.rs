//! `keyprint train`: trains either encoder on recorded typing.

use crate::input::InputArgs;
use crate::method::create_method_parser;
use crate::output::Format;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use keyprint::comparator::Method;
use keyprint::row;
use keyprint::table::Table;
use keyprint::training::{Corpus, Trainer, TrainingTypist};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Number of steps between checkpoints.
const CHECKPOINT_INTERVAL: usize = 250;

/// Trains an encoder. After an interruption, the same command resumes from the last checkpoint
#[derive(clap::Args)]
pub struct Args {
    /// Typing by people on their own computers: files, directories or zips
    #[arg(required = true, value_name = "PATH")]
    training: Vec<PathBuf>,
    /// Typing by people who all used one computer
    #[arg(long, num_args = 1.., value_name = "PATH")]
    lab: Vec<PathBuf>,
    /// Typing by other people, for the calibration and the cohort
    #[arg(long, required = true, num_args = 1.., value_name = "PATH")]
    held_out: Vec<PathBuf>,
    /// The output directory, for the model and its checkpoint
    #[arg(long = "out", value_name = "DIRECTORY")]
    output_directory: PathBuf,
    /// The encoder to train
    #[arg(long, value_parser = create_method_parser(), default_value = Method::default().name())]
    method: Method,
    /// The number of batches [default: 18000, or 1500 for the paper's encoder]
    #[arg(long)]
    steps: Option<usize>,
    /// The seed of the initial weights, the batches and the augmentation
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    input: InputArgs,
}

fn read_typists(input: &InputArgs, paths: &[PathBuf]) -> Result<Vec<TrainingTypist>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    Ok(input
        .read_dataset(paths)?
        .users
        .into_iter()
        .map(|user| TrainingTypist::new(&user.strokes_by_session()))
        .collect())
}

/// Writes `bytes` to a temporary file and renames it to `name`, so an interruption never leaves a partial file.
fn write_atomically(directory: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let (path, temporary_path) = (directory.join(name), directory.join(format!("{name}.partial")));
    fs::File::create(&temporary_path)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&temporary_path, &path))
        .with_context(|| format!("can't write {}", path.display()))
}

pub fn run(args: Args, format: Format) -> Result<()> {
    fs::create_dir_all(&args.output_directory)
        .with_context(|| format!("can't create the directory {}", args.output_directory.display()))?;
    let mut training = read_typists(&args.input, &args.training)?;
    training.extend(read_typists(&args.input, &args.lab)?.into_iter().map(TrainingTypist::with_shared_device));
    let corpus = Corpus { training: &training, held_out: &read_typists(&args.input, &args.held_out)? };
    let step_count = args.steps.unwrap_or(match args.method {
        Method::Adaptive => 18_000,
        Method::Paper => 1_500,
    });
    let mut trainer = Trainer::new(args.method, corpus, args.seed, step_count)?;
    let checkpoint_name = format!("{}.checkpoint", args.method.name());
    let checkpoint_path = args.output_directory.join(&checkpoint_name);
    if checkpoint_path.exists() {
        let describe_failure = || format!("can't resume from {}; remove it to restart", checkpoint_path.display());
        trainer = trainer
            .load_checkpoint(&fs::read(&checkpoint_path).with_context(describe_failure)?)
            .with_context(describe_failure)?;
        eprintln!("Resuming after step {}", trainer.completed_steps());
    }

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left {msg}")?;
    let progress_bar =
        ProgressBar::new(trainer.step_count() as u64).with_style(style).with_position(trainer.completed_steps() as u64);
    let mut loss_sum = 0.0;
    while let Some(loss) = trainer.run_step()? {
        progress_bar.inc(1);
        loss_sum += loss;
        if trainer.completed_steps().is_multiple_of(CHECKPOINT_INTERVAL) {
            write_atomically(&args.output_directory, &checkpoint_name, &trainer.save_checkpoint()?)?;
            progress_bar.set_message(format!("loss {:.3}", std::mem::take(&mut loss_sum) / CHECKPOINT_INTERVAL as f32));
            if progress_bar.is_hidden() {
                eprintln!("step {} of {}, {}", trainer.completed_steps(), trainer.step_count(), progress_bar.message());
            }
        }
    }
    progress_bar.finish_with_message("calibrating");

    let mut file_table = Table::new(["file", "bytes"]);
    for (name, bytes) in trainer.export_model()? {
        write_atomically(&args.output_directory, name, &bytes)?;
        file_table.push(row![args.output_directory.join(name).display().to_string(), bytes.len()]);
    }
    if checkpoint_path.exists() {
        fs::remove_file(&checkpoint_path).with_context(|| format!("can't remove {}", checkpoint_path.display()))?;
    }
    format.print_table(&file_table)
}
