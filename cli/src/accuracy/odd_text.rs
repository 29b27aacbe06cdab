//! Error rates on non-prose text at the default threshold of `keyprint score`.

use super::Report;
use super::keystroke::{MAX_FMR_PERCENT, format_percent, read_splits};
use anyhow::Result;
use keyprint::comparator::{Method, Scorer};
use keyprint::evaluation::datasets::{KLICKE_DEV, MONACO_MOBILE};
use keyprint::evaluation::split::Split;
use keyprint::evaluation::verification::run_trials;
use keyprint::keystroke::{Key, Stroke};
use keyprint::metrics::Trials;
use keyprint::row;
use keyprint::table::Table;
use std::path::Path;

/// Each simulated text's name and alphabet. Every letter of an essay is mapped into the alphabet, with its timing kept.
const ALPHABETS: [(&str, &str); 4] = [
    ("digits", "0123456789"),
    ("code", "if(x[0]){y=n+1;}"),
    ("one key", "j"),
    ("another language", "izkcawgjoqlrnsebxtmdyphvuf"),
];

pub(super) fn measure_odd_text(data_directory: &Path) -> Result<Report> {
    let essays = read_splits(data_directory, KLICKE_DEV)?;
    let mut sets = Vec::new();
    for (name, alphabet) in ALPHABETS {
        let keys: Vec<_> = alphabet.chars().map(Key::from_char).collect();
        let relabel_stroke = |stroke: &mut Stroke| {
            if stroke.key.is_letter() {
                stroke.key = keys[stroke.key.index() % keys.len()];
            }
        };
        let relabelled: Vec<_> = essays.iter().map(|split| split.clone().transform_strokes(relabel_stroke)).collect();
        let with_prose_enrolment = essays
            .iter()
            .zip(&relabelled)
            .map(|(prose, relabelled)| Split { enrolment: prose.enrolment.clone(), probes: relabelled.probes.clone() });
        sets.push(("prose".to_owned(), format!("{name}, simulated"), with_prose_enrolment.collect()));
        sets.push((format!("{name}, simulated"), "the same".to_owned(), relabelled));
    }
    sets.push((MONACO_MOBILE.name.to_owned(), "the same".to_owned(), read_splits(data_directory, MONACO_MOBILE)?));

    let table = Table::new(["gallery", "probe", "default_fmr", "default_fnmr"]);
    let mut report = Report::new("Text unlike prose: error rates in percent at the default threshold", table);
    let scorer = Scorer::shipped(Method::Adaptive)?;
    for (gallery, probe, splits) in sets {
        let rates = Trials::pooled(&run_trials(&scorer, &splits)?)?.rates_at(scorer.match_threshold());
        report.at_most(&format!("The FMR of {probe} against {gallery}"), 100.0 * rates.fmr, MAX_FMR_PERCENT);
        report.table.push(row![gallery, probe, format_percent(rates.fmr), format_percent(rates.fnmr)]);
    }
    Ok(report)
}
