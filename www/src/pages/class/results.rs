//! What the round shows: who passes as whom, the class's error rates, and who is easiest to imitate.

use crate::plot::{Axis, Chart, Layer, Plot, Tone, eer_sentence};
use crate::ui::{self, Control, El, Status, download, el};
use keyprint::classroom::{FalseMatchPair, Round, StudentErrorRates};
use keyprint::encoder::MATCH_THRESHOLD;
use keyprint::metrics::{Trials, compute_global_eer};
use keyprint::table::{Cell, Table};
use keyprint::{Evidence, row};
use std::cell::RefCell;
use std::rc::Rc;

/// The table of mistakes shows the most convincing ones. The file of scores has them all.
const MISTAKES_SHOWN: usize = 100;

pub struct Results {
    root: El,
    round: RefCell<Round>,
    /// The threshold at which the class's two error rates are equal.
    balance: std::cell::Cell<Evidence>,
    choice: Control<String>,
    threshold: Control<f64>,
    waiting: Status,
    matrix: Plot,
    histograms: Plot,
    det: Plot,
}

impl Results {
    pub fn mount(root: &El) -> Rc<Self> {
        let choices = [("eer", "At the class's EER"), ("default", "Keyprint's default"), ("own", "Your own")];
        let describe = |evidence| format!("{evidence:.1}");
        let threshold = Control::slider("Evidence needed", -8.0..=10.0, 0.1, MATCH_THRESHOLD.0, describe);
        let results = Rc::new(Self {
            root: root.clone(),
            round: RefCell::default(),
            balance: Default::default(),
            choice: Control::segments("Threshold", &choices).in_address(super::VIEW, "at"),
            threshold: threshold.in_address(super::VIEW, "threshold"),
            waiting: Status::default(),
            matrix: Plot::new("Who passes as whom"),
            histograms: Plot::new("The class's scores"),
            det: Plot::new("The class's error trade-off (DET)"),
        });
        let [chosen, moved, scored, tabled] = [(); 4].map(|()| results.clone());
        root.find("#class-threshold").child(&results.choice.on_change(move |_| chosen.show_decisions()).el);
        root.find("#class-threshold").child(&results.threshold.on_input(move |_| moved.show_decisions()).el);
        root.find("#class-waiting").child(&results.waiting.el);
        root.find("#class-matrix").child(&results.matrix.el);
        root.find("#class-histograms").child(&results.histograms.el);
        root.find("#class-det").child(&results.det.el);
        let named = ui::button("Named scores as CSV", move || {
            download::csv("class-scores.csv", &tabled.round.borrow().to_score_table());
        });
        root.find("#class-exports").child(&download::score_buttons("class", move || scored.trials()).child(&named));
        results
    }

    pub fn show(&self, round: Round) {
        let eer = compute_global_eer(&round.collect_user_scores());
        self.root.find("#class-results").visible(eer.is_ok());
        self.root.find("#class-simulated").visible(round.has_simulated_students);
        self.plots().iter().for_each(|plot| plot.set_simulated(round.has_simulated_students));
        self.round.replace(round);
        let Some((eer, trials)) = eer.ok().zip(self.trials()) else { return self.clear() };
        self.waiting.clear();
        self.balance.set(Evidence(eer.threshold));
        self.root.find("#class-eer").text(&percent(eer.rate));
        self.det.show(Chart::det_of(&trials, &eer));
        self.det.set_summary(&eer_sentence(&eer));
        self.show_decisions();
    }

    /// Whom the latest probe of the person called `name` is most like, once there are others to be like.
    pub fn likeliest(&self, name: &str) -> Option<String> {
        let round = self.round.borrow();
        round.identify_latest_probe(name).filter(|_| round.names.len() > 1).map(str::to_owned)
    }

    /// Leaves no name behind, even out of sight.
    fn clear(&self) {
        self.waiting.empty("The results appear once two people have typed on the same kind of keyboard.");
        self.plots().iter().for_each(|plot| plot.empty(""));
        for part in ["easiest", "hardest", "mistakes", "standings", "matrix .plot-numbers"] {
            self.root.find(&format!("#class-{part}")).clear();
        }
    }

    fn plots(&self) -> [&Plot; 3] {
        [&self.matrix, &self.histograms, &self.det]
    }

    fn trials(&self) -> Option<Trials> {
        Trials::pooled(&self.round.borrow().collect_user_scores()).ok()
    }

    fn chosen_threshold(&self) -> Evidence {
        match self.choice.value().as_str() {
            "eer" => self.balance.get(),
            "default" => MATCH_THRESHOLD,
            _ => Evidence(self.threshold.value()),
        }
    }

    /// Shows all that depends on the threshold.
    fn show_decisions(&self) {
        let Some(trials) = self.trials() else { return };
        let (round, threshold) = (self.round.borrow(), self.chosen_threshold());
        self.threshold.el.visible(self.choice.value() == "own");
        let (rates, standings) = (trials.rates_at(threshold.0), round.compute_error_rates(threshold));
        self.root.find("#class-fmr").text(&percent(rates.fmr));
        self.root.find("#class-fnmr").text(&percent(rates.fnmr));
        for (id, standing) in [("#class-easiest", standings.first()), ("#class-hardest", standings.last())] {
            self.root.find(id).text(standing.map_or("", |standing| &standing.name));
        }
        self.root.find("#class-standings").clear().child(&ui::table("Standings", &standings_table(&standings)));

        let false_matches = round.find_false_matches(threshold);
        let count = false_matches.len();
        let mistakes = create_false_match_table(&false_matches[..count.min(MISTAKES_SHOWN)]);
        let shown = self.root.find("#class-mistakes").clear();
        if count > 0 {
            shown.child(&ui::table("Mistakes", &mistakes));
        }
        shown.child(&el("p.note").text(&match count {
            0 => "Nobody passes as anyone else at this threshold. Lower it to see who comes closest.".to_owned(),
            1..=MISTAKES_SHOWN => "Each was typing as they usually do, and not trying to imitate.".to_owned(),
            _ => format!("These are the {MISTAKES_SHOWN} most convincing of {count}."),
        }));

        let sets = [("Impostor", Tone::Impostor, trials.impostor()), ("Genuine", Tone::Genuine, trials.genuine())];
        let histograms = Chart::histograms(Axis::linear("Evidence (log-likelihood ratio)"), &sets);
        self.histograms.show(histograms.with(Layer::rule_x("Threshold", Tone::Muted, threshold.0)));
        self.matrix.show(matrix(&round, threshold));
        self.matrix.set_summary("The diagonal is people recognised as themselves. Anything off it is a false match.");
    }
}

fn matrix(round: &Round, threshold: Evidence) -> Chart {
    let people = || 0..round.names.len();
    let row = |typist| people().map(|owner| 100.0 * round.compute_match_rate(owner, typist, threshold)).collect();
    Chart::new(Axis::categories("Claims to be", &round.names), Axis::categories("Typist", &round.names))
        .with(Layer::heat("Samples that pass (%)", Tone::Genuine, people().map(row).collect()))
}

fn create_false_match_table(pairs: &[FalseMatchPair]) -> Table {
    let mut table = Table::new(["Typist", "Passes as", "Samples passed", "Out of", "Mean evidence"]);
    for &FalseMatchPair { typist, claimed, match_count, probe_count, mean_evidence } in pairs {
        table.push(row![typist, claimed, match_count, probe_count, Cell::fixed(mean_evidence.0, 1)]);
    }
    table
}

fn standings_table(standings: &[StudentErrorRates]) -> Table {
    let mut table = Table::new(["Person", "Others let in (%)", "Turned away (%)", "Closest", "Their mean evidence"]);
    for StudentErrorRates { name, fmr, fnmr, closest_impostor: (other, evidence) } in standings {
        let [fmr, fnmr] = [fmr, fnmr].map(|share| Cell::fixed(100.0 * share, 1));
        table.push(row![name.as_str(), fmr, fnmr, other.as_str(), Cell::fixed(evidence.0, 1)]);
    }
    table
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
