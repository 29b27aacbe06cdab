//! Long work, off the main thread.
//!
//! A page describes the work as a [`Job`], lists it in [`crate::pages::JOBS`] and starts it with a [`Runner`]. One
//! worker serves all pages, and can [`keep`] a value, such as the imported data set, from one job to the next.

mod runner;
mod service;

pub use runner::Runner;
pub use service::{Handler, Reporter, keep, kept, serve};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

/// Work for the worker. A field marked `#[serde(with = "serde_wasm_bindgen::preserve")]` can carry a `File`.
pub trait Job: Serialize + DeserializeOwned + 'static {
    /// A partial result, sent while the job runs.
    type Update: Serialize + DeserializeOwned;
    /// The result.
    type Output: Serialize + DeserializeOwned;

    /// Does the work, in the worker. It should await [`Reporter::pause`] between steps.
    fn run(self, reporter: &Reporter<Self::Update>) -> impl Future<Output = Result<Self::Output, JobError>>;
}

/// Why a job gave no result. `?` turns any error into one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JobError {
    Cancelled,
    /// The cause, in words for the user.
    Failed(String),
}

impl<E: std::error::Error> From<E> for JobError {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A job's own value, which only that job's code can decode.
#[derive(Serialize, Deserialize)]
struct Payload(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

impl Payload {
    fn of(value: &impl Serialize) -> Result<Self, JobError> {
        Ok(Self(serde_wasm_bindgen::to_value(value)?))
    }

    fn open<T: DeserializeOwned>(self) -> Result<T, JobError> {
        Ok(serde_wasm_bindgen::from_value(self.0)?)
    }
}

/// From a page to the worker.
#[derive(Serialize, Deserialize)]
enum Request {
    Start { id: u32, name: String, job: Payload },
    Cancel { id: u32 },
}

/// From the worker to a page. It travels with its job's id.
#[derive(Serialize, Deserialize)]
enum Reply {
    Progress { message: String, done: f64 },
    Update(Payload),
    Finished(Result<Payload, JobError>),
}
