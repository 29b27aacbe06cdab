//! The parser of options that name a verification method.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use keyprint::comparator::Method;

/// Accepts the name of any [`Method`], and describes each in `--help`.
pub fn create_method_parser() -> impl TypedValueParser<Value = Method> {
    let values = Method::ALL.map(|method| {
        PossibleValue::new(method.name()).help(match method {
            Method::Adaptive => "Keyprint's encoder, whose score is a log-likelihood ratio",
            Method::Paper => "The encoder of Acien et al., whose score is a mean distance, negated",
        })
    });
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Method>())
}
