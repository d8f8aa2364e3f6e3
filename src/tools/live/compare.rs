//! Sets the game's own cell, mask and bits beside racview's. The report holds counts and addresses, no game data.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;
use serde::Serialize;
use serde_json::json;

use super::camera::GameCamera;
use super::check::{Check, Outcome};
use super::memory::Memory;
use super::mobys::{LiveMoby, record};
use super::occlusion::{MASK_SIZE, completed};
use super::scenery::{TIE_RECORD_SIZE, bit_of_word};
use super::search::{Layout, Located};
use crate::OutsideRule;
use crate::base::phrases::short_list;
use crate::base::table::Table;
use crate::format::occlusion::{ALWAYS_VISIBLE, Mask, cell_of};
use crate::level::visibility::MaskSource;
use crate::level::{Kind, Level, Object};

/// The checks that every report has.
const NAMES: [&str; 5] = ["cell", "mask", "tfrag_bits", "tie_bits", "moby_bits"];

/// All that was compared at one moment. It holds no game data.
#[derive(Clone, Debug, Serialize)]
pub struct MemoryReport {
    /// `None` if no level of the source is in memory.
    pub level: Option<u32>,
    pub camera: Option<GameCamera>,
    pub checks: Vec<Check>,
    pub chunk: Option<u8>,
    /// Each search, and what it found.
    pub addresses: BTreeMap<&'static str, Option<usize>>,
    /// The emulator's build, or the release that it runs.
    pub origin: Option<String>,
}

/// How far the eye and the mask can be trusted to belong to one frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// A save state can fall between the camera's move and the mask's.
    Snapshot,
    /// The camera stood still over two polls.
    Steady,
    Moving,
}

impl MemoryReport {
    pub fn of_state(located: Option<&Located>, state: &super::SaveState) -> Self {
        Self::new(located, &state.memory, Timing::Snapshot, state.emulator.clone())
    }

    pub(super) fn new(located: Option<&Located>, memory: &Memory, timing: Timing, origin: Option<String>) -> Self {
        let Some(located) = located else {
            let checks = NAMES.map(|name| Check::of(name, 0, Vec::new())).into();
            return Self { level: None, camera: None, checks, chunk: None, addresses: BTreeMap::new(), origin };
        };
        let (level, layout, sample) = (&*located.loaded.level, &located.layout, located.sample(memory));
        let mobys = sample.mobys.as_deref().map_or(&[][..], Vec::as_slice);
        let judge = Judge { memory, level, layout, eye: sample.camera.map(|camera| camera.eye), timing };
        let mut checks = vec![judge.cell(), judge.mask(), judge.fragments(), judge.ties()];
        checks.extend(judge.mobys(mobys));
        checks.extend(super::colours::checks(memory, level, layout));
        Self {
            level: Some(level.number()),
            camera: sample.camera,
            checks,
            chunk: sample.chunk,
            addresses: layout.addresses(),
            origin,
        }
    }

    /// A row for each check.
    pub fn table(&self) -> Table {
        let row = |check: &Check| {
            let differing = short_list(&check.differing);
            [json!(check.check), json!(check.outcome), json!(check.compared), json!(differing), json!(check.detail)]
        };
        Table::new(["check", "outcome", "compared", "differing", "detail"], self.checks.iter().map(row))
    }

    pub fn has_failed(&self) -> bool {
        self.level.is_none() || self.checks.iter().any(|check| check.outcome == Outcome::Differs)
    }
}

struct Judge<'a> {
    memory: &'a Memory,
    level: &'a Level,
    layout: &'a Layout,
    eye: Option<Vec3>,
    timing: Timing,
}

impl Judge<'_> {
    /// Why a mismatch would prove nothing.
    fn doubt(&self, eye: Vec3) -> Option<&'static str> {
        let is_near_a_wall =
            Vec3::AXES.iter().any(|&axis| [eye - axis, eye + axis].iter().any(|&near| cell_of(near) != cell_of(eye)));
        match self.timing {
            _ if self.layout.variables.is_some_and(|variables| variables.mode(self.memory) == Some(0)) => {
                Some("the game has its occlusion off")
            }
            Timing::Snapshot if is_near_a_wall => {
                Some("the camera is within a unit of a cell's wall, and may just have crossed it")
            }
            Timing::Moving => Some("the camera kept moving; pause the game"),
            _ => None,
        }
    }

    fn excused(&self, check: Check, eye: Vec3) -> Check {
        match self.doubt(eye) {
            Some(doubt) if check.outcome == Outcome::Differs => {
                Check::without_list(check.check, Outcome::Undecided, doubt)
            }
            _ => check,
        }
    }

    fn cell(&self) -> Check {
        let (Some(variables), Some(grid), Some(eye)) = (self.layout.variables, self.layout.grid, self.eye) else {
            return Check::without_list("cell", Outcome::NotFound, "it needs the camera and the occlusion's variables");
        };
        let first_mask = grid + self.memory.get::<u32>(grid) as usize;
        let theirs = if variables.is_cell_missing(self.memory) {
            None
        } else {
            variables.previous(self.memory).checked_sub(first_mask).map(|bytes| bytes / MASK_SIZE)
        };
        let ours =
            self.level.occlusion.as_ref().and_then(|occlusion| occlusion.grid.find(cell_of(eye))).map(|cell| cell.mask);
        let name = |mask: Option<usize>| mask.map_or("no cell".to_owned(), |mask| format!("mask {mask}"));
        let outcome = if theirs == ours { Outcome::Agrees } else { Outcome::Differs };
        self.excused(
            Check::without_list("cell", outcome, &format!("the game has {}, racview {}", name(theirs), name(ours))),
            eye,
        )
    }

    fn mask(&self) -> Check {
        let (Some(address), Some(eye)) = (self.layout.mask, self.eye) else {
            return Check::without_list("mask", Outcome::NotFound, "it needs the camera and the frame's mask");
        };
        let ours = self.level.mask_at(eye, OutsideRule::Game, None);
        let has_ordinary_rule = self.layout.variables.is_some_and(|variables| variables.fallback(self.memory) == 0);
        let (theirs, wanted) = (self.memory.get::<Mask>(address), completed(ours.mask));
        match ours.source {
            MaskSource::Cell(_) => {}
            MaskSource::Neighbours(_) if has_ordinary_rule => {}
            _ => {
                return Check::without_list(
                    "mask",
                    Outcome::Undecided,
                    "outside the grid, it depends on the way taken or on the game's fallback",
                );
            }
        }
        self.excused(
            Check::of_all("mask", (0..ALWAYS_VISIBLE).map(|bit| (bit.into(), theirs.shows(bit) == wanted.shows(bit)))),
            eye,
        )
    }

    fn bit(object: &Object, word: u16) -> (usize, bool) {
        (object.id.index, bit_of_word(word) == Some(object.bit()))
    }

    fn fragments(&self) -> Check {
        let words = self
            .layout
            .terrain
            .iter()
            .flat_map(|table| table.fragments(self.level))
            .map(|(fragment, at)| (fragment, self.memory.get::<u16>(at + 0x3A)));
        // Where RAC4 keeps them is a guess.
        if 2 * words.clone().filter(|&(_, word)| bit_of_word(word).is_some()).count() <= words.clone().count() {
            return Check::of("tfrag_bits", 0, Vec::new());
        }
        Check::of_all("tfrag_bits", words.map(|(fragment, word)| Self::bit(fragment, word)))
    }

    fn ties(&self) -> Check {
        let first = self.layout.ties.and_then(|table| table.occlusion_words(self.memory, self.level));
        let word = |tie: &Object| Some(self.memory.get(first? + TIE_RECORD_SIZE * tie.id.index));
        Check::of_all(
            "tie_bits",
            self.level.of_kind(Kind::Tie).iter().filter_map(|tie| Some(Self::bit(tie, word(tie)?))),
        )
    }

    fn mobys(&self, mobys: &[LiveMoby]) -> [Check; 4] {
        let word = |moby: &LiveMoby| moby.record().get(record::OCCLUSION_WORD);
        let paired = || mobys.iter().filter_map(|moby| Some((moby, &self.level.of_kind(Kind::Moby)[moby.index?])));
        let unmoved = paired().filter(|(moby, _)| moby.is_unmoved);
        let uids = unmoved
            .map(|(moby, own)| (own.id.index, own.uid.map(|uid| uid as i16) == Some(moby.record().get(record::UID))));
        let has_bounds = self.layout.mobys.as_ref().is_some_and(|table| table.has_bounds);
        let spawned = mobys
            .iter()
            .filter(|moby| has_bounds && moby.index.is_none())
            .map(|moby| (moby.slot, bit_of_word(word(moby)) == Some(ALWAYS_VISIBLE)));

        let mask = self.layout.mask.map(|address| self.memory.get::<Mask>(address));
        let drawn = paired().filter(|(moby, own)| {
            moby.record().get(record::WAS_DRAWN) == 1 && bit_of_word(word(moby)) == Some(own.bit())
        });
        let drawn =
            Check::of_all("mobys_drawn", drawn.filter_map(|(_, own)| Some((own.id.index, mask?.shows(own.bit())))));
        // Neither of these two is known well enough to fail a report.
        let tentative = |check: Check| {
            if check.outcome == Outcome::Differs { Check { outcome: Outcome::Undecided, ..check } } else { check }
        };
        [
            Check::of_all("moby_bits", paired().map(|(moby, own)| Self::bit(own, word(moby)))),
            Check::of_all("moby_uids", uids),
            tentative(Check::of_all("spawned_bits", spawned)),
            tentative(drawn),
        ]
    }
}

impl fmt::Display for MemoryReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "The game's memory{}",
            self.origin.as_ref().map_or(String::new(), |origin| format!(", from {origin}"))
        )?;
        let Some(level) = self.level else { return write!(f, "No level of this source was found in it.") };
        writeln!(f, "Level {level}{}", self.chunk.map_or(String::new(), |chunk| format!(", chunk {chunk}")))?;
        if let Some(GameCamera { eye, is_fov_read, .. }) = self.camera {
            writeln!(
                f,
                "Camera at {:.2}, {:.2}, {:.2}{}",
                eye.x,
                eye.y,
                eye.z,
                if is_fov_read { "" } else { "; its angle was not found" }
            )?;
        }
        for (name, address) in &self.addresses {
            writeln!(
                f,
                "  {name:<16}{}",
                address.map_or("not found".to_owned(), |address| format!("at {address:#X}"))
            )?;
        }
        write!(f, "\n  {:<16}{:<12}{:>9}", "Check", "Outcome", "Compared")?;
        for check in &self.checks {
            let line = format!(
                "{:<16}{:<12}{:>9}  {} {}",
                check.check,
                check.outcome.to_string(),
                check.compared,
                short_list(&check.differing),
                check.detail
            );
            write!(f, "\n  {}", line.trim_end())?;
        }
        Ok(())
    }
}
