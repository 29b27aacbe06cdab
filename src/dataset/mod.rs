//! Readers, the column mapper and the simulated population.
//!
//! Every file passes through one pipeline: `parse` splits it into rows and fields, `binding` resolves a [`Mapping`]
//! against its header (the known layouts are mappings too), `read` converts rows to strokes and events, and `sessions`
//! merges all files into users and sessions.
//!
//! ```
//! use keyprint::dataset::{Importer, Options};
//!
//! let csv = "user,session,key,press_ms,release_ms\nada,1,KeyH,0,90\nada,1,KeyI,130,210\n";
//! let importer = Importer::new(Options::default())?;
//! importer.read("typing.csv", std::io::Cursor::new(csv))?;
//! assert_eq!(importer.finish().users[0].strokes().count(), 2);
//! # Ok::<(), keyprint::dataset::ImportError>(())
//! ```

mod binding;
mod error;
mod export;
mod importer;
mod layout;
mod mapping;
mod model;
mod options;
mod parse;
mod path;
mod proposal;
mod read;
mod report;
mod role;
mod schema;
mod sessions;
pub mod simulate;
mod studentlife;

pub use error::{FileError, ImportError, KeyTimeError, LimitError, RowError, ValueError};
pub use importer::Importer;
pub use mapping::{Mapping, MappingError, Source};
pub use model::{Dataset, Session, User};
pub use options::{DateOrder, DecimalMark, Limits, OptionError, Options, TimeUnit};
pub(crate) use parse::decode_text;
pub use path::is_hidden;
pub use report::{FileReport, Note, Preview, Report, SkippedRow};
pub use role::Role;
