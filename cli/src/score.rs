//! `keyprint score`: every probe session against every enrolled user.

use crate::input::InputArgs;
use crate::method::create_method_parser;
use crate::output::Format;
use anyhow::{Context, Result, anyhow, ensure};
use keyprint::comparator::{ComparisonFailure, Method, ReplayCheck, Scorer, Verification};
use keyprint::dataset::Dataset;
use keyprint::quality::QualityIssue;
use keyprint::row;
use keyprint::table::Cell;
use std::path::PathBuf;

/// Scores every probe session against every enrolled user
#[derive(clap::Args)]
pub struct Args {
    /// The typing to enrol on: files, directories or zips
    #[arg(long, required = true, num_args = 1.., value_name = "PATH")]
    enrol: Vec<PathBuf>,
    /// The typing to score, one session at a time
    #[arg(long, required = true, num_args = 1.., value_name = "PATH")]
    probe: Vec<PathBuf>,
    /// The verification method
    #[arg(long, value_parser = create_method_parser(), default_value = Method::default().name())]
    method: Method,
    /// Weights from `keyprint train`, instead of the shipped ones
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

fn read_typing(input: &InputArgs, paths: &[PathBuf], option: &str) -> Result<Dataset> {
    let dataset = input.read_dataset(paths).with_context(|| format!("can't read {option}"))?;
    ensure!(dataset.sessions().any(|session| !session.strokes.is_empty()), "{option} holds no keystrokes");
    Ok(dataset)
}

/// The error for enrolments that all have the timing fault `issue`.
fn describe_enrolment_fault(issue: QualityIssue) -> anyhow::Error {
    let QualityIssue::WrongTimeUnit { median_interval } = issue else {
        return anyhow!("--enrol has no usable sample: {issue}");
    };
    // A typical median interval is 200 ms.
    let likely_unit = match median_interval.0 {
        ..200.0 => "seconds",
        ..2e7 => "microseconds",
        _ => "nanoseconds",
    };
    anyhow!("--enrol has no usable sample: {issue}; the press times (`press_ms`) appear to be in {likely_unit}")
}

/// The `reason` column: each cause as `enrolment:CODE` or `probe:CODE`, separated by spaces. `None` without any.
fn format_reasons(verification: &Verification<f64>) -> Option<String> {
    let enrolment_issue = verification.enrolment_issue.map(|issue| ("enrolment", issue.code()));
    let probe_issue = verification.probe_issue.map(|issue| ("probe", issue.code()));
    let failure = verification.failure.map(|failure| match failure {
        ComparisonFailure::EnrolmentTooShort => ("enrolment", "too-short"),
        ComparisonFailure::ProbeTooShort => ("probe", "too-short"),
        ComparisonFailure::KeyboardMismatch => ("probe", "keyboard-mismatch"),
    });
    let causes = [enrolment_issue, probe_issue, failure].into_iter().flatten();
    causes.map(|(side, code)| format!("{side}:{code}")).reduce(|reasons, reason| format!("{reasons} {reason}"))
}

pub fn run(args: Args, format: Format) -> Result<()> {
    let scorer = match &args.model {
        None => Scorer::shipped(args.method)?,
        Some(path) => std::fs::read(path)
            .map_err(anyhow::Error::from)
            .and_then(|bytes| Ok(Scorer::from_bytes(args.method, &bytes)?))
            .with_context(|| format!("can't load the {} model in {}", args.method.name(), path.display()))?,
    };
    let enrolled_users = read_typing(&args.input, &args.enrol, "--enrol")?.users;
    let probe_users = read_typing(&args.input, &args.probe, "--probe")?.users;

    let enrolments: Vec<_> = enrolled_users.iter().map(|user| user.strokes_by_session()).collect();
    let probes: Vec<_> =
        probe_users.iter().flat_map(|user| user.sessions.iter().map(move |session| (user, session))).collect();
    let strokes: Vec<_> = probes.iter().map(|(_, session)| &session.strokes[..]).collect();
    let pair_scorer = scorer.prepare_pairs(&enrolments, &strokes)?;
    pair_scorer.check_enrolments().map_err(describe_enrolment_fault)?;

    let create_row = |enrolment_index: usize, probe_index: usize| {
        let (claimed, (user, session)) = (&enrolled_users[enrolment_index], probes[probe_index]);
        let replay_check = if claimed.name == user.name { ReplayCheck::Always } else { ReplayCheck::IfMatch };
        let verification = pair_scorer.verify(enrolment_index, probe_index, replay_check);
        let score = verification.score.map(|score| Cell::fixed(score, 6));
        row![&*claimed.name, &*user.name, &*session.name, score, verification.is_match, format_reasons(&verification)]
    };
    let rows = (0..enrolled_users.len())
        .flat_map(|enrolment_index| (0..probes.len()).map(move |probe_index| create_row(enrolment_index, probe_index)));
    format.print_rows(&["claimed", "user", "session", "score", "match", "reason"], rows)
}
