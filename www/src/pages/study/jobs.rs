//! What the study page asks of the worker.

use crate::worker::{Job, JobError, Reporter, keep, kept};
use js_sys::Array;
use keyprint::context::{Channel, Grid};
use keyprint::dataset::Dataset;
use keyprint::evaluation::multimodal::{
    ChannelResult, HeatMap, KeystrokeFeatures, Method, Protocol, Replay, Study, StudyError, TrialSet, UserSwitch,
    needs_segmentation, segment_into_sessions,
};
use keyprint::table::Table;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;

/// The points of the curves, as far as the data reaches.
const SIZES: [usize; 8] = [1, 5, 10, 25, 50, 75, 100, 150];
/// A longer list of people is no use to pick from.
const LISTED_USERS: usize = 500;
/// An export is written in parts of this many rows, and can be cancelled between them.
const ROWS_AT_ONCE: usize = 4096;

/// The embeddings of the worker's data set, which all of this page's jobs share.
struct Embedded {
    /// Weak, so that the next import frees this data set.
    source: Weak<Dataset>,
    /// The data set in sessions of 20 keys, if it needed cutting.
    cut: Option<Rc<Dataset>>,
    keystroke_features: RefCell<KeystrokeFeatures>,
}

/// The worker's data set, in sessions that the protocol can use.
struct Subject {
    dataset: Rc<Dataset>,
    embedded: Rc<Embedded>,
}

impl Subject {
    fn current() -> Result<Self, JobError> {
        let source = kept::<Dataset>().ok_or(JobError::Failed("There is no data set: import one again.".into()))?;
        let embedded = match kept::<Embedded>().filter(|kept| kept.source.as_ptr() == Rc::as_ptr(&source)) {
            Some(embedded) => embedded,
            None => keep(Embedded {
                source: Rc::downgrade(&source),
                cut: if needs_segmentation(&source) { Some(Rc::new(segment_into_sessions(&source)?)) } else { None },
                keystroke_features: RefCell::new(KeystrokeFeatures::new()?),
            }),
        };
        Ok(Self { dataset: embedded.cut.clone().unwrap_or(source), embedded })
    }

    /// Embeds every user's keystrokes, and fails if every session has a timing fault. Concurrent jobs share the work.
    async fn ready(reporter: &Reporter<impl Serialize>) -> Result<Self, JobError> {
        let subject = Self::current()?;
        let (users, keystroke_features) = (&subject.dataset.users, &subject.embedded.keystroke_features);
        let done = || keystroke_features.borrow().user_count();
        while let Some(user) = users.get(done()) {
            reporter.progress("Reading everybody's typing…", done() as f64 / users.len() as f64);
            keystroke_features.borrow_mut().add_user(user)?;
            reporter.pause().await?;
        }
        keystroke_features.borrow().check_timing()?;
        Ok(subject)
    }

    fn study<T>(&self, protocol: Protocol, work: impl FnOnce(Study) -> T) -> T {
        work(Study { dataset: &self.dataset, keystroke_features: &self.embedded.keystroke_features.borrow(), protocol })
    }
}

/// What the page needs to know of the data set.
#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    /// Each user's name and number of sessions.
    pub users: Vec<(String, usize)>,
    pub channels: Vec<Channel>,
    /// The numbers of enrolment sessions to study.
    pub sizes: Vec<usize>,
    pub simulated: bool,
    /// Whether the typing was cut into sessions of 20 keys.
    pub cut: bool,
}

impl Survey {
    /// A user's name.
    pub fn name(&self, user: usize) -> &str {
        self.users.get(user).map_or("", |(name, _)| name)
    }

    /// The `wanted` users' numbers and names, for a drop-down list.
    pub fn options(&self, wanted: impl Fn(usize) -> bool) -> Vec<(String, &str)> {
        let users = (0..self.users.len()).filter(|&user| wanted(user)).take(LISTED_USERS);
        users.map(|user| (user.to_string(), self.name(user))).collect()
    }
}

/// Describes the data set.
#[derive(Serialize, Deserialize)]
pub struct TakeSurvey;

impl Job for TakeSurvey {
    type Update = ();
    type Output = Survey;

    async fn run(self, _: &Reporter<()>) -> Result<Survey, JobError> {
        let Subject { dataset, embedded } = Subject::current()?;
        Ok(Survey {
            users: dataset.users.iter().map(|user| (user.name.clone(), user.sessions.len())).collect(),
            channels: dataset.channels(),
            sizes: dataset.select_enrolment_sizes(&SIZES),
            simulated: dataset.simulated,
            cut: embedded.cut.is_some(),
        })
    }
}

/// Measures every method at each size, and sends each round's outcomes as they come.
#[derive(Serialize, Deserialize)]
pub struct MeasureCurves {
    pub protocol: Protocol,
    pub sizes: Vec<usize>,
}

impl Job for MeasureCurves {
    type Update = Vec<ChannelResult>;
    type Output = ();

    async fn run(self, reporter: &Reporter<Vec<ChannelResult>>) -> Result<(), JobError> {
        let subject = Subject::ready(reporter).await?;
        let methods = subject.study(self.protocol, |study| study.list_methods());
        for (done, &size) in self.sizes.iter().enumerate() {
            for &method in &methods {
                reporter.progress(&format!("Enrolling on {size} sessions…"), done as f64 / self.sizes.len() as f64);
                reporter
                    .update(&subject.study(self.protocol, |study| study.run_trials(method, size))?.compute_results())?;
                reporter.pause().await?;
            }
        }
        Ok(())
    }
}

/// Writes one round's trials as CSV.
#[derive(Serialize, Deserialize)]
pub struct ExportScores {
    pub protocol: Protocol,
    pub method: Method,
    pub size: usize,
}

/// A file that passes to the page without being copied.
#[derive(Serialize, Deserialize)]
pub struct Exported(#[serde(with = "serde_wasm_bindgen::preserve")] pub Blob);

impl Job for ExportScores {
    type Update = ();
    type Output = Exported;

    async fn run(self, reporter: &Reporter<()>) -> Result<Exported, JobError> {
        let subject = Subject::ready(reporter).await?;
        let round = subject.study(self.protocol, |study| study.run_trials(self.method, self.size))?;
        let mut table = Table::new(TrialSet::SCORE_COLUMNS);
        let header = table.to_csv();
        let (parts, mut rows) =
            (Array::of1(&header.as_str().into()), round.iter_score_rows(&subject.dataset).peekable());
        while rows.peek().is_some() {
            table.rows = rows.by_ref().take(ROWS_AT_ONCE).collect();
            parts.push(&table.to_csv()[header.len()..].into());
            reporter.pause().await?;
        }
        Ok(Exported(Blob::new_with_str_sequence(&parts).unwrap_throw()))
    }
}

/// Builds one user's template from their first sessions.
#[derive(Serialize, Deserialize)]
pub struct MapTemplate {
    pub user: usize,
    pub channel: Channel,
    pub sessions: usize,
    pub grid: Grid,
}

impl Job for MapTemplate {
    type Update = ();
    type Output = HeatMap;

    async fn run(self, _: &Reporter<()>) -> Result<HeatMap, JobError> {
        let dataset = Subject::current()?.dataset;
        let error = StudyError::UserIndexOutOfRange { user_index: self.user, user_count: dataset.users.len() };
        let sessions = &dataset.users.get(self.user).ok_or(error)?.sessions;
        Ok(HeatMap::from_sessions(
            &sessions[..self.sessions.min(sessions.len())],
            self.channel,
            self.grid,
            &dataset.names,
        ))
    }
}

/// Judges each of one user's sessions in turn.
#[derive(Serialize, Deserialize)]
pub struct RunReplay {
    pub owner: usize,
    pub handovers: Vec<UserSwitch>,
}

impl Job for RunReplay {
    type Update = ();
    type Output = Replay;

    async fn run(self, reporter: &Reporter<()>) -> Result<Replay, JobError> {
        let subject = Subject::ready(reporter).await?;
        Ok(subject.study(Protocol::default(), |study| study.run_replay(self.owner, &self.handovers))?)
    }
}
