//! RAC4's missions.

use anyhow::{Context, Result};

use super::gameplay;
use super::instances::Moby;
use super::lumps::MissionFiles;
use super::moby::MobyClass;
use super::out::{Fields, Out};
use super::texture::Indexed;
use crate::Game;
use crate::format::bytes::{LumpId, QW};
use crate::format::mission::class_entry;

#[derive(Clone, Debug, Default)]
pub struct Mission {
    /// Below 128.
    pub number: u8,
    /// Each gets its own copy of the level's textures that it wears.
    pub classes: Vec<MobyClass>,
    pub mobys: Vec<Moby>,
}

impl Mission {
    /// `first` is the number of the level's own mobys.
    pub(super) fn files(&self, first: usize, textures: &[Indexed]) -> Result<MissionFiles> {
        let game = Game::Rac4;
        let mut classes = Out::zeroed(QW + QW * self.classes.len());
        classes.set(0, self.classes.len() as u32);
        for (position, class) in self.classes.iter().enumerate() {
            let slots = class.slots();
            let mut pictures = Out::zeroed(4 + 4 * slots.len());
            pictures.set(0, slots.len() as u32);
            for (slot, &texture) in slots.iter().enumerate() {
                let picture =
                    textures.get(usize::from(texture)).with_context(|| format!("there is no texture {texture}"))?;
                let offset = pictures.block(QW, &picture.pif());
                pictures.set(4 + 4 * slot, offset);
            }
            let entry = Fields::new()
                .with(class_entry::CLASS, class.number)
                .with(class_entry::OFFSET, if class.has_model() { classes.block(0x40, &class.bytes(game)?) } else { 0 })
                .with(class_entry::PICTURES, if slots.is_empty() { 0 } else { classes.block(0x40, &pictures.0) });
            classes.overwrite(QW + QW * position, &entry.bytes(&class_entry::LAYOUT, game));
        }
        let sections = gameplay::moby_sections(&self.mobys, &[], first, self.number.into(), game);
        let instances = gameplay::file(game, LumpId::MissionInstances, &sections);
        Ok(MissionFiles { number: self.number, instances, classes: classes.0 })
    }
}
