//! The choice of verification method.

use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// A keystroke verification method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Keyprint's encoder, whose score is a log-likelihood ratio.
    #[default]
    Adaptive,
    /// The encoder of Acien et al. (2019), whose score is a mean distance.
    Paper,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: [Self; 2] = [Self::Adaptive, Self::Paper];

    /// The identifier in command options, tables and URLs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Adaptive => "adaptive",
            Self::Paper => "paper",
        }
    }
}

/// A string that is not the [`Method::name`] of any method.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown method `{name}`: expected one of {}", Method::ALL.map(Method::name).join(", "))]
pub struct ParseMethodError {
    /// The string that was parsed.
    pub name: String,
}

impl FromStr for Method {
    type Err = ParseMethodError;

    fn from_str(name: &str) -> Result<Self, ParseMethodError> {
        let method = Self::ALL.into_iter().find(|method| method.name() == name);
        method.ok_or_else(|| ParseMethodError { name: name.to_owned() })
    }
}
