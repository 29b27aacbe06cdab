//! How longer probes and larger galleries help.

use super::VIEW;
use super::lesson::{Built, Lesson, Plan, percent};
use crate::plot::{Axis, Chart, Layer, Plot, Tone};
use crate::ui::Control;
use crate::worker::{Job, JobError, Reporter, Runner};
use keyprint::comparator::{Enrolment, RecordedProbe, ReplayCheck};
use keyprint::dataset::simulate::Typist;
use keyprint::metrics::Trials;
use keyprint_sdk::load_shipped_encoder;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

pub const PLAN: Plan = Plan {
    name: "length",
    title: "More keys",
    question: "How much typing is enough?",
    background: "The gallery is the typing stored at enrolment, and the probe is the typing being judged. The real \
                 model scores simulated typists here, so that each can type as much as we like.",
    task: "Cut the EER to a third of where it starts. Can a larger gallery do that alone?",
    answer: "Both help, since noise averages out, but whichever is shorter sets the limit: no gallery rescues a \
             ten-key probe. A gallery is typed once and can keep growing. A probe is what an intruder gets to type \
             before being noticed, so a continuous system judges short probes and adds up their evidence.",
    build,
};

const TYPISTS: usize = 40;
const GALLERY_KEYS: [usize; 5] = [50, 100, 250, 500, 1000];
const PROBE_KEYS: [usize; 4] = [10, 25, 50, 100];
const PROBES_EACH: usize = 6;

/// The genuine and impostor scores for each size of gallery, and within that for each length of probe.
type Grid = Vec<Vec<(Vec<f64>, Vec<f64>)>>;

/// Scores simulated typists at every size of gallery and length of probe.
#[derive(Serialize, Deserialize)]
pub struct LengthJob;

impl Job for LengthJob {
    type Update = ();
    type Output = Grid;

    async fn run(self, reporter: &Reporter<()>) -> Result<Grid, JobError> {
        let encoder = load_shipped_encoder()?;
        // Indexed `[gallery size][typist]` and `[probe length][typist]`.
        let mut enrolments = GALLERY_KEYS.map(|_| Vec::new());
        let mut probes = PROBE_KEYS.map(|_| Vec::new());
        for seed in 0..TYPISTS {
            reporter.progress("Simulated typists are typing…", seed as f64 / TYPISTS as f64);
            reporter.pause().await?;
            let typist = Typist::new(seed as u64);
            let gallery_strokes = typist.type_keys(GALLERY_KEYS[GALLERY_KEYS.len() - 1], 0);
            for (key_count, enrolments) in GALLERY_KEYS.into_iter().zip(&mut enrolments) {
                enrolments.push(Enrolment::from_sessions(&*encoder, &[&gallery_strokes[..key_count]])?);
            }
            for (key_count, probes) in PROBE_KEYS.into_iter().zip(&mut probes) {
                let strokes = typist.type_keys(PROBES_EACH * key_count, key_count as u64);
                probes.push(RecordedProbe::from_sessions(&*encoder, &strokes.chunks(key_count).collect::<Vec<_>>())?);
            }
        }
        let score_cell = |size_index: usize, length_index: usize| {
            let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
            for (claimed, enrolment) in enrolments[size_index].iter().enumerate() {
                for (typist, probes) in probes[length_index].iter().enumerate() {
                    let scores = probes
                        .iter()
                        .filter_map(|probe| Some(enrolment.verify(&encoder, probe, ReplayCheck::IfMatch).score?.0));
                    if typist == claimed { &mut genuine } else { &mut impostor }.extend(scores);
                }
            }
            (genuine, impostor)
        };
        let score_row = |size_index| (0..PROBE_KEYS.len()).map(|index| score_cell(size_index, index)).collect();
        Ok((0..GALLERY_KEYS.len()).map(score_row).collect())
    }
}

fn choice(label: &str, key: &'static str, sizes: &'static [usize]) -> Control<f64> {
    let describe = move |index: f64| format!("{} keys", sizes[index as usize]);
    Control::slider(label, 0.0..=(sizes.len() - 1) as f64, 1.0, 0.0, describe).in_address(VIEW, key)
}

fn show_curves(plot: &Plot, eers: &[Vec<f64>], gallery: usize, probe: usize) {
    let line = |(length, keys): (usize, &usize)| {
        let points = GALLERY_KEYS.iter().zip(eers).map(|(&size, eers)| (size as f64, 100.0 * eers[length]));
        Layer::line(&format!("Probe of {keys} keys"), Tone::Series(length), points).dotted()
    };
    let chart = Chart::new(Axis::log("Gallery (keys)"), Axis::linear("EER (%)").starting_at_zero());
    let here = Layer::marker("Your choice", Tone::Ink, (GALLERY_KEYS[gallery] as f64, 100.0 * eers[gallery][probe]));
    plot.show(chart.with_all(PROBE_KEYS.iter().enumerate().map(line)).with(here));
}

fn build(lesson: &Lesson) -> Built {
    let (curves, spread) = (lesson.plot("Error against gallery size"), lesson.plot("Scores at your choice"));
    for plot in [&curves, &spread] {
        plot.set_simulated(true);
        plot.empty("Waiting for the scores.");
    }
    let (gallery, probe) = (choice("Gallery", "gallery", &GALLERY_KEYS), choice("Probe", "probe", &PROBE_KEYS));
    let runner = Runner::default();
    [&gallery.el, &probe.el, &runner.status.el].into_iter().for_each(|control| lesson.control(control));
    let (now, goal) = (lesson.stat("EER"), lesson.stat("Goal"));

    let results: Rc<RefCell<(Grid, Vec<Vec<f64>>)>> = Rc::default();
    let (lesson, shown, sliders) = (lesson.clone(), results.clone(), [gallery.clone(), probe.clone()]);
    let show = Rc::new(move || {
        let (grid, eers) = &*shown.borrow();
        let [gallery, probe] = sliders.each_ref().map(|slider| slider.value() as usize);
        let Some((genuine, impostor)) = grid.get(gallery).map(|row| &row[probe]) else { return };
        show_curves(&curves, eers, gallery, probe);
        let sets = [("Impostor", Tone::Impostor, &impostor[..]), ("Genuine", Tone::Genuine, genuine)];
        spread.show(Chart::histograms(super::cohort::score_axis(), &sets));
        spread.set_summary(&format!(
            "{TYPISTS} typists: {} genuine and {} impostor trials.",
            genuine.len(),
            impostor.len()
        ));
        let (eer, start) = (eers[gallery][probe], eers[0][0]);
        now.text(&percent(eer));
        goal.text(&percent(start / 3.0));
        let (keys, eer_words) = ((GALLERY_KEYS[gallery], PROBE_KEYS[probe]), percent(eer));
        let finding = format!("A gallery of {} keys and a probe of {} give an EER of {eer_words}.", keys.0, keys.1);
        lesson.check(eer <= start / 3.0, &finding);
    });
    for slider in [gallery, probe] {
        let show = show.clone();
        slider.on_input(move |_| show());
    }
    runner.start(
        &LengthJob,
        |()| {},
        move |grid| {
            // The runner shows why a job failed.
            let Ok(grid) = grid else { return };
            let eer = |(genuine, impostor): &(Vec<f64>, Vec<f64>)| {
                Trials::new(genuine.clone(), impostor.clone()).map_or(f64::NAN, |trials| trials.eer().rate)
            };
            let eers = grid.iter().map(|row| row.iter().map(eer).collect()).collect();
            results.replace((grid, eers));
            show();
        },
    );
    Ok(())
}
