//! What racview can do, each written once. The command line and the window both fill in a request and call these.

pub mod audit;
pub mod cost;
pub mod diff;
pub mod export;
#[cfg(feature = "viewer")]
pub mod film;
pub mod import;
pub mod live;
pub mod names;
pub mod picture;
pub mod pvars;
pub mod repair;
pub mod route;
pub mod search;
pub mod sight;
pub mod verify;

/// Choices that do not fit together, in a way that only shows once the input is open. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);

/// What an operation tells the user when it is over.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Done {
    pub message: String,
    pub warnings: Vec<String>,
}
