//! A page cannot start other programs.

use std::io::Write;

use anyhow::Result;

use super::output::OutputFile;

/// There is never one.
pub enum Ffmpeg {}

impl Ffmpeg {
    pub fn find() -> Option<Self> {
        None
    }

    pub fn encode(&self, _: &str, _: OutputFile, _: usize, _: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        match *self {}
    }
}
