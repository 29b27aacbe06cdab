//! Shows what a data set holds, and what its import left out.

use super::count;
use super::jobs::Overview;
use crate::ui::{self, El, download, el};

/// Fills the card in for the data set that the worker now has. `simulate` goes back to the simulated one.
pub fn show_found(card: &El, overview: &Overview, simulate: impl FnMut() + 'static) {
    let imported = overview.files_read > 0;
    card.attr("data-source", if imported { "files" } else { "simulation" });
    card.find("#import-badge").clear().children(overview.simulated.then(ui::simulated_badge));
    card.find("#import-crowd").visible(!imported);
    let (found, report) = (card.find("#import-found").clear(), card.find("#import-report").clear().visible(imported));
    let Some((all, channels)) = overview.channels.rows.split_last() else { return };
    let totals =
        [("Users", all[1].to_string()), ("Sessions", all[2].to_string()), ("Channels", channels.len().to_string())];
    found.children(totals.map(|(label, figure)| ui::stat(label, &figure)));

    let read = format!("Read {} as: {}.", count(overview.files_read as u64, "file"), overview.layouts.join(", "));
    report.child(&ui::table("What each channel holds", &overview.channels));
    report.child(&el("p.note").text(&[&[read], &overview.notes[..]].concat().join(" ")));
    report.child(&ui::button("Back to the simulated people", simulate));
}

/// Lists the rows and files that gave nothing. The list starts open if nothing at all could be read.
pub fn show_left_out(card: &El, overview: &Overview) {
    let (table, csv) = overview.left_out.clone();
    let counts = [(overview.skipped_rows, "row"), (overview.files_unread as u64, "file")];
    let counts: Vec<_> = counts.into_iter().filter(|(number, _)| *number > 0).map(|(n, noun)| count(n, noun)).collect();
    let save = move || download::bytes("left-out.csv", "text/csv", csv.as_bytes());
    let list = card.find("#import-left-out").clear().visible(!counts.is_empty());
    list.flag("open", overview.users == 0 && overview.unmapped.is_empty() && overview.files_unread > 1)
        .child(&el("summary").text(&format!("Left out: {}", counts.join(" and "))))
        .child(&ui::table("What was left out, and why", &table))
        .child(&ui::button("Save the whole list", save));
}

/// Why an import gave no users.
pub fn why_empty(overview: &Overview) -> String {
    match (&overview.left_out.0.rows[..], overview.files_unread) {
        ([.., last], 1) if overview.files_read == 0 => format!("{} was not read: {}.", last[0], last[2]),
        _ => format!("No typing and no WiFi, GPS or app events were found. {}", overview.notes.join(" ")),
    }
}
