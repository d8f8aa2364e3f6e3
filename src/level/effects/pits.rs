//! Stretches each of RAC2's lava pits between the corners in its moby group.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::load::Reader;
use super::{Form, LiquidSurface};
use crate::format::effects::Role;
use crate::format::effects::pit::{self, Pit};
use crate::level::Object;

/// A pit and its four corners.
const GROUP_SIZE: usize = 5;

impl Reader<'_> {
    pub fn add_pits(&mut self) {
        self.report_count("lava pits", Role::Pit, &[(14, 12), (19, 2)]);
        self.report_count("corners of lava pits", Role::PitCorner, &[(14, 48), (19, 8)]);
        let mut groups: HashMap<usize, Vec<&Object>> = HashMap::new();
        for moby in self.level.listed_mobys() {
            if let Some(group) = moby.group {
                groups.entry(group).or_default().push(moby);
            }
        }
        let mobys = self.mobys_with(Role::Pit);
        let leader = mobys.iter().filter_map(|moby| Pit::read(self.pvar(moby)).ok()).find(|pit| pit.leads);
        for moby in mobys {
            self.attempt(moby, |reader| {
                let mut pit = Pit::read(reader.pvar(moby))?;
                if !pit.is_drawn {
                    return Ok(());
                }
                pit.rhythm = leader.as_ref().unwrap_or(&pit).rhythm;
                let group = moby.group.and_then(|group| groups.get(&group)).context("it is in no group")?;
                let surface = LiquidSurface::of_strips(pit.strips(reader.corners(group)?));
                reader.push(moby, Form::Pit(pit), surface);
                Ok(())
            });
        }
    }

    fn corners(&self, group: &[&Object]) -> Result<[Vec3; 4]> {
        ensure!(group.len() == GROUP_SIZE, "its group has {} mobys, not a pit and four corners", group.len());
        let mut corners = [None; 4];
        for moby in group {
            if moby.class.and_then(|class| Role::of(self.level.game(), class)) == Some(Role::PitCorner) {
                corners[pit::corner_number(self.pvar(moby))?] = Some(moby.position());
            }
        }
        let [Some(a), Some(b), Some(c), Some(d)] = corners else { anyhow::bail!("its group lacks one of its corners") };
        Ok([a, b, c, d])
    }
}
