//! Tests of the built command, as its users run it.

mod classifiers;
mod reading;
mod scoring;
mod study;

use std::path::Path;
use std::process::Command;

/// The exit status, standard output and standard error of a command.
struct CommandOutput {
    is_success: bool,
    stdout: String,
    stderr: String,
}

/// Runs `keyprint` in `directory`. The arguments are split at spaces.
fn run_keyprint(directory: impl AsRef<Path>, arguments: &str) -> CommandOutput {
    let mut command = Command::new(env!("CARGO_BIN_EXE_keyprint"));
    let output = command.current_dir(&directory).args(arguments.split(' ')).output().unwrap();
    let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
    CommandOutput {
        is_success: output.status.success(),
        stdout: decode_utf8(output.stdout),
        stderr: decode_utf8(output.stderr),
    }
}

/// Creates a temporary directory that contains `files`, each a relative path and its content.
fn create_temp_directory(files: &[(&str, &str)]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    directory
}
