//! The comparison's plots and tables, which fill in as people are done.

use super::charts;
use super::compare::Finding;
use crate::plot::Plot;
use crate::ui::{self, Control, El, download, el};
use keyprint::classifiers::Classifier;
use keyprint::evaluation::per_key::{
    ClassifierComparison, FoldStrategy, Metric, VotingErrorRates, get_paper_result, tabulate_voting_errors,
};
use keyprint::metrics::Anova;
use keyprint::row;
use keyprint::table::{Cell, Table};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
struct Found {
    /// The kind of fold that was asked for. The other is run only to measure the difference.
    folds: FoldStrategy,
    /// With shuffled folds, and with folds in time order.
    runs: [ClassifierComparison; 2],
    voting: Vec<VotingErrorRates>,
    timings: Table,
}

impl Found {
    fn chosen(&self) -> &ClassifierComparison {
        &self.runs[self.folds as usize]
    }
}

type Export = fn(&Found) -> Table;

pub struct Results {
    root: El,
    found: RefCell<Found>,
    metric: Control<String>,
    person: Control<String>,
    boxes: Plot,
    intervals: Plot,
    roc: Plot,
    importances: Plot,
    leakage_bias: Plot,
    voting: Plot,
    in_a_row: Plot,
}

impl Results {
    pub fn mount(root: &El) -> Rc<Self> {
        let plot = |name: &str, title| {
            let plot = Plot::new(title);
            root.find(&format!("#classifiers-{name}")).child(&plot.el);
            plot
        };
        let metrics = Metric::ALL.map(|metric| (metric.code(), metric.name()));
        let results = Rc::new(Self {
            root: root.clone(),
            found: RefCell::default(),
            metric: Control::segments("Metric", &metrics).in_address(super::VIEW, "metric"),
            person: Control::select("Person", &[] as &[(&str, &str)]),
            boxes: plot("boxes", "Spread over people"),
            intervals: plot("intervals", "Means, with 95% intervals"),
            roc: plot("roc", "One person's ROC curves, with their AUC"),
            importances: plot("importances", "What the trees rely on"),
            leakage_bias: plot("flattery", "How much shuffled folds flatter"),
            voting: plot("voting", "Error against keys combined"),
            in_a_row: plot("in-a-row", "Errors in a row"),
        });
        results.roc.el.class("tall", true);
        results.importances.el.class("tall", true);
        let (by_metric, by_person) = (results.clone(), results.clone());
        root.find("#classifiers-metric").child(&results.metric.on_change(move |_| by_metric.show_metric()).el);
        root.find("#classifiers-roc").child(&results.person.on_change(move |_| by_person.show_roc()).el);

        let exports: [(_, _, Export); 4] = [
            ("Save the means", "classifiers.csv", |found| found.chosen().tabulate_against_paper()),
            ("Save each person's metrics", "classifiers-users.csv", |found| found.chosen().tabulate_users()),
            ("Save Tukey's tests", "classifiers-tukey.csv", |found| found.chosen().tabulate_tukey()),
            ("Save the voting errors", "classifiers-voting.csv", |found| tabulate_voting_errors(&found.voting)),
        ];
        root.find("#classifiers-exports").children(exports.map(|(label, name, table)| {
            let results = results.clone();
            ui::button(label, move || {
                let label = if results.badge().has_attribute("hidden") { "" } else { "simulated-" };
                download::csv(&format!("{label}{name}"), &table(&results.found.borrow()));
            })
        }));
        results
    }

    /// Empties everything, for a run with this kind of fold.
    pub fn reset(&self, folds: FoldStrategy) {
        self.found.replace(Found { folds, ..Found::default() });
        self.root.find("#classifiers-results").visible(false);
        self.plots().iter().for_each(|plot| plot.empty("This fills in as the comparison goes on."));
    }

    pub fn take(&self, finding: Finding) {
        match finding {
            Finding::People { simulated, notes, timings } => {
                self.plots().iter().for_each(|plot| plot.set_simulated(simulated));
                self.badge().visible(simulated);
                self.root.find("#classifiers-notes").text(&notes.join(" "));
                self.found.borrow_mut().timings = timings;
            }
            Finding::Outcome(folds, outcome) => {
                self.found.borrow_mut().runs[folds as usize].users.push(*outcome);
                if folds == self.found.borrow().folds {
                    self.show_comparison();
                }
                self.show_metric();
            }
            Finding::Voting(points) => {
                self.show_voting(&points);
                self.found.borrow_mut().voting = points;
            }
        }
    }

    fn plots(&self) -> [&Plot; 7] {
        [&self.boxes, &self.intervals, &self.roc, &self.importances, &self.leakage_bias, &self.voting, &self.in_a_row]
    }

    fn badge(&self) -> El {
        self.root.find("#classifiers-simulated")
    }

    fn show_table(&self, id: &str, name: &str, table: &Table) {
        self.root.find(&format!("#classifiers-{id}")).clear().child(&ui::table(name, table));
    }

    fn show_comparison(&self) {
        let found = self.found.borrow();
        let comparison = found.chosen();
        let people = comparison.users.len().to_string();
        self.root.find("#classifiers-results").visible(true).attr("data-people", &people);
        self.root.find("#classifiers-count").text(&people);
        self.show_means(comparison);
        self.show_table("timings", "Descriptive statistics", &in_words(found.timings.clone()));
        self.importances.show(charts::importances(comparison));
        self.person.set_options(&comparison.users.iter().map(|user| (&user.name, &user.name)).collect::<Vec<_>>());
        self.show_roc();
    }

    /// The paper's table 3, with its own figures under ours.
    fn show_means(&self, comparison: &ClassifierComparison) {
        let mut table = Table::new(["Classifier"].into_iter().chain(Metric::ALL.map(Metric::name)));
        for classifier in Classifier::ALL {
            let mean =
                |metric| comparison.summarise_metric(classifier, metric).map(|all| spread((all.mean, all.std_dev)));
            table.push([&row![classifier.name()][..], &Metric::ALL.map(mean).map(Cell::from)].concat());
        }
        let shown = ui::table("Each classifier's metrics, and the paper's", &table);
        for (line, classifier) in Classifier::ALL.into_iter().enumerate() {
            for (column, metric) in Metric::ALL.into_iter().enumerate() {
                let paper = el("div.note").text(&format!("paper {}", spread(get_paper_result(classifier, metric))));
                shown.find(&format!("tbody tr:nth-child({}) td:nth-of-type({})", line + 1, column + 1)).child(&paper);
            }
        }
        self.root.find("#classifiers-means").clear().child(&shown);
    }

    fn show_roc(&self) {
        let person = self.person.value();
        if let Some(user) = self.found.borrow().chosen().users.iter().find(|user| user.name == person) {
            self.roc.show(charts::roc(user));
        }
    }

    fn show_metric(&self) {
        let Some(metric) = Metric::ALL.into_iter().find(|metric| metric.code() == self.metric.value()) else { return };
        let found = self.found.borrow();
        let (comparison, [shuffled, in_time]) = (found.chosen(), &found.runs);
        self.boxes.show(charts::boxes(comparison, metric));
        self.intervals.show(charts::intervals(comparison, metric));
        self.show_table("anova", "Analysis of variance", &in_words(comparison.tabulate_anova()));
        self.show_table("tukey", "Tukey's test of each pair", &pairs_table(comparison, metric));
        if found.runs.iter().all(|run| !run.users.is_empty()) {
            self.leakage_bias.show(charts::leakage_bias(shuffled, in_time, metric));
            self.leakage_bias.set_summary(
                "Shuffling lets a classifier train on the keys just before and after each test key. \
                 Folds in time order test a stretch of typing that it has not seen. The bars are 95% intervals.",
            );
        }
    }

    fn show_voting(&self, points: &[VotingErrorRates]) {
        self.voting.show(charts::voting(points));
        self.in_a_row.show(charts::in_a_row(points));
        if let Some(VotingErrorRates {
            window_keys: keys,
            genuine_window_count: genuine,
            impostor_window_count: impostor,
            ..
        }) = points.last()
        {
            self.voting.set_summary(&format!(
                "Error is the mean of FMR and FNMR. The points at {keys} keys rest on {genuine} genuine and \
                 {impostor} impostor windows, none overlapping."
            ));
        }
        if let Some(four) = points.iter().find(|point| point.window_keys == 4) {
            self.in_a_row.set_summary(&format!(
                "Four errors in a row happen {:.2}% of the time here, where independent errors would give {:.2}%. \
                 The paper assumes independence, and gives 0.7%.",
                100.0 * four.consecutive,
                100.0 * four.consecutive_if_independent
            ));
        }
    }
}

fn spread((mean, deviation): (f64, f64)) -> String {
    format!("{mean:.2}\u{a0}±\u{a0}{deviation:.2}")
}

/// Tukey's test of `metric`, the surest differences first.
fn pairs_table(comparison: &ClassifierComparison, metric: Metric) -> Table {
    let mut pairs: Vec<_> = comparison.compute_anova(metric).iter().flat_map(Anova::compute_tukey_contrasts).collect();
    pairs.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
    let mut table = Table::new(["Higher", "Lower", &format!("{} gap", metric.name()), "p", "Differ"]);
    for pair in pairs {
        let order = if pair.difference < 0.0 { [pair.second, pair.first] } else { [pair.first, pair.second] };
        let [higher, lower] = order.map(|index| Classifier::ALL[index].name());
        let differ = if pair.interval.contains(0.0) { "no" } else { "yes" };
        table.push(row![higher, lower, Cell::fixed(pair.difference.abs(), 3), Cell::fixed(pair.p_value, 3), differ]);
    }
    table
}

/// One of the command's tables, with its codes as words.
fn in_words(mut table: Table) -> Table {
    let names =
        table.rows.iter_mut().flatten().filter_map(|cell| if let Cell::Text(name) = cell { Some(name) } else { None });
    for name in table.columns.iter_mut().chain(names) {
        let metric = Metric::ALL.into_iter().find(|metric| metric.code() == name);
        *name = metric.map_or_else(|| name.replace("_ms", " (ms)").replace('_', " "), |metric| metric.name().into());
    }
    table
}
