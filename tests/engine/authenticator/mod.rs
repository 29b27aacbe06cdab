//! The authenticator with the shipped model and simulated typists.

mod adaptation;
mod enrolment;
mod flags;
mod random_sequences;
mod session;
