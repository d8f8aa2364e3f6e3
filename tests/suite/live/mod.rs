//! The running game: memory images that a separate script lays out, save states, and a mock of PCSX2's link.

mod link;
pub mod mock;
mod moments;
mod stopping;

use std::process::Command;

use glam::Vec3;
#[cfg(all(feature = "viewer", target_os = "linux"))]
pub use moments::light;
use racview::Game;
use racview::internal::platform::output::OutputFolder;
use racview::internal::tools::export::save_lumps;
use serde_json::Value;

use crate::common::{disc, fixture};

/// Memory with a level in it, and where the script put things.
pub struct Image {
    pub bytes: Vec<u8>,
    pub level: u32,
    found: Value,
}

impl Image {
    /// Of the largest level of a game's test disc.
    pub fn of(game: Game, seed: u32) -> Self {
        let (folder, level) = (tempfile::tempdir().unwrap(), game.pick([1, 1, 2, 2]));
        let lumps = OutputFolder::create(&folder.path().join("lumps"), &[]).unwrap();
        save_lumps(&disc(game).read_lumps(level, None).unwrap(), &lumps, &Default::default()).unwrap();
        lumps.finish().unwrap();
        let mut script = Command::new("python3");
        script
            .current_dir(&folder)
            .arg(fixture("live/memory_image.py"))
            .args([&game.to_string(), "lumps"])
            .arg(fixture(&format!("discs/{game}.expected.json.gz")));
        let output = script
            .args([&level.to_string(), &seed.to_string(), "memory"])
            .output()
            .expect("scripts/test installs Python");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self {
            bytes: std::fs::read(folder.path().join("memory")).unwrap(),
            level,
            found: serde_json::from_slice(&output.stdout).unwrap(),
        }
    }

    pub fn address(&self, name: &str) -> usize {
        self.found[name].as_u64().unwrap() as usize
    }

    pub fn vector(&self, name: &str) -> Vec3 {
        serde_json::from_value(self.found[name].clone()).unwrap()
    }
}
