//! WiFi, GPS and apps on StudentLife, alone and paired with keystrokes.

use super::Report;
use crate::input::InputArgs;
use crate::study::{DEFAULT_ENROLMENT_SIZES, evaluate_dataset, evaluate_paired_datasets};
use anyhow::Result;
use keyprint::context::Channel;
use keyprint::dataset::Dataset;
use keyprint::evaluation::multimodal::{ChannelResult, Method, Protocol};
use keyprint::row;
use keyprint::table::{Cell, Table};
use std::path::Path;

/// The regression limit on the fused EER, in percent, at each of [`DEFAULT_ENROLMENT_SIZES`].
const MAX_FUSED_EER_PERCENT: [f64; 3] = [33.0, 21.0, 14.5];
/// The regression limit on the fused EER with paired keystrokes, in percent, at [`MAX_ENROLMENT_SIZE`].
const MAX_PAIRED_EER_PERCENT: f64 = 9.5;
const MAX_ENROLMENT_SIZE: usize = DEFAULT_ENROLMENT_SIZES[2];

/// Measures each context channel on the StudentLife data in `data_directory`.
pub(super) fn measure_context(data_directory: &Path) -> Result<Report> {
    let dataset = read_student_life(data_directory)?;
    let frozen = Protocol::default();
    let frozen_results = evaluate_dataset(&dataset, frozen, &DEFAULT_ENROLMENT_SIZES)?;
    let mut table = create_table();
    append_rows(&mut table, "frozen", &frozen_results);
    let variants = [
        ("updating", Protocol { update_templates: true, ..frozen }),
        ("strangers", Protocol { exclude_impostors: true, ..frozen }),
    ];
    for (protocol_name, protocol) in variants {
        let mut results = evaluate_dataset(&dataset, protocol, &DEFAULT_ENROLMENT_SIZES)?;
        // Only `adaptive` has a background population, so `exclude_impostors` does not affect the other methods.
        results.retain(|result| {
            result.channel.is_none() && (protocol.update_templates || result.method == Method::ADAPTIVE)
        });
        append_rows(&mut table, protocol_name, &results);
    }
    let mut report =
        Report::new("WiFi, GPS and apps on StudentLife: global EER in percent, by enrolment sessions", table);
    for (size, limit) in DEFAULT_ENROLMENT_SIZES.into_iter().zip(MAX_FUSED_EER_PERCENT) {
        report.at_most(
            &format!("the fused EER at {size} sessions"),
            find_fused_eer_percent(&frozen_results, size),
            limit,
        );
    }
    Ok(report)
}

/// Measures all channels on the StudentLife data in `data_directory`, paired with KLiCKe keystrokes.
pub(super) fn measure_paired(data_directory: &Path) -> Result<Report> {
    let typing = InputArgs::default().read_dataset(&[data_directory.join("klicke/dev")])?;
    let context = read_student_life(data_directory)?;
    let results = evaluate_paired_datasets(&context, &typing, Protocol::default(), &DEFAULT_ENROLMENT_SIZES)?;
    let mut table = create_table();
    append_rows(&mut table, "paired", &results);
    let title = "Paired, not one person's data: StudentLife users with the typing of KLiCKe dev writers, 20 keys a \
        session. Global EER in percent, by enrolment sessions";
    let mut report = Report::new(title, table);
    let eer_percent = find_fused_eer_percent(&results, MAX_ENROLMENT_SIZE);
    report.at_most("the paired EER at 150 sessions", eer_percent, MAX_PAIRED_EER_PERCENT);
    Ok(report)
}

fn read_student_life(data_directory: &Path) -> Result<Dataset> {
    InputArgs::default().read_dataset(&[data_directory.join("studentlife")])
}

fn create_table() -> Table {
    Table::new("protocol method channel at_10 at_50 at_150 low_at_150 high_at_150 users published_at_150".split(' '))
}

/// Appends a row for each method and channel that has a result at [`MAX_ENROLMENT_SIZE`].
fn append_rows(table: &mut Table, protocol_name: &str, results: &[ChannelResult]) {
    let format_percent = |rate: f64| Cell::fixed(100.0 * rate, 1);
    for result in results.iter().filter(|result| result.enrolment_size == MAX_ENROLMENT_SIZE) {
        let mut row = row![protocol_name, result.method.name(), result.channel_name()];
        let eers = DEFAULT_ENROLMENT_SIZES.map(|size| find_eer(results, result.method, result.channel, size));
        row.extend(eers.map(|eer| eer.map(format_percent).into()));
        // Acien et al. (2019), section 4.3. Their fusion includes keystrokes.
        let published = match (result.method, result.channel, protocol_name) {
            (Method::PAPER, Some(Channel::Wifi), "frozen") => Some("under 23 on UMDAA-02"),
            (Method::PAPER, None, "paired") => Some("about 19 on UMDAA-02"),
            _ => None,
        };
        let interval = result.eer.interval;
        row.extend(row![format_percent(interval.low), format_percent(interval.high), result.user_count, published]);
        table.push(row);
    }
}

fn find_eer(results: &[ChannelResult], method: Method, channel: Option<Channel>, enrolment_size: usize) -> Option<f64> {
    let key = (method, channel, enrolment_size);
    let result = results.iter().find(|result| (result.method, result.channel, result.enrolment_size) == key)?;
    Some(result.eer.rate)
}

fn find_fused_eer_percent(results: &[ChannelResult], enrolment_size: usize) -> f64 {
    100.0 * find_eer(results, Method::ADAPTIVE, None, enrolment_size).unwrap_or(f64::NAN)
}
