//! Tests of the engine through its public interface.

mod authenticator;
mod capture;
mod class;
mod classifiers;
mod dataset;
mod encoder;
mod error_rates;
mod fixture;
mod frozen;
mod multimodal;
mod per_key;
mod profile;
mod quality;
mod text_leak;
