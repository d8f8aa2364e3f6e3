//! Completes the moby classes whose meshes and pictures RAC2 and RAC3 keep outside the level.

use super::loader::Loader;
use super::object::RATCHET;
use super::{Bangles, Level, Model, TextureTable, textures};
use crate::Game;
use crate::disc::lumps::Lumps;
use crate::format::bytes::{Bytes, GlobalPart, LumpId};
use crate::format::core_index::{CoreIndex, class_entry, header};
use crate::format::material::Paint;
use crate::format::record::Record;
use crate::format::texture::{PIF_MAGIC, Picture};
use crate::format::{mission, moby};

const WRENCH: i32 = 71;
/// The class of the ship in RAC2 and RAC3.
pub(super) const SHIP_HULL: i32 = 3412;
// What a RAC3 class entry can say that it wears.
const WEARS_SHIP_PAINT: i32 = 1;
const WEARS_CLANK: i32 = 2;

/// The mesh and the pictures of each class that has them outside.
const PACKS: [(i32, GlobalPart, GlobalPart); 2] = [
    (RATCHET, GlobalPart::RatchetMesh, GlobalPart::RatchetPictures),
    (WRENCH, GlobalPart::WrenchMesh, GlobalPart::WrenchPictures),
];

/// The mesh and the texture slots of a class that has none in the level.
struct Pack<'a> {
    class: i32,
    mesh: Bytes<'a>,
    slots: Vec<Option<usize>>,
}

/// What the disc has outside the level for this level's classes.
pub(super) struct Globals<'a> {
    lumps: &'a Lumps,
    packs: Vec<Pack<'a>>,
    /// The ship's paint, among the level's textures.
    pub paint: Option<usize>,
    clank: Option<usize>,
}

impl<'a> Globals<'a> {
    /// Adds the pictures to the level's textures.
    pub fn read(level: &mut Level, loader: &Loader<'a>, core: CoreIndex) -> Self {
        let lumps = loader.lumps;
        let entries = core.table(header::MOBY_CLASSES, &class_entry::LAYOUT).unwrap_or_default();
        let lacks_mesh = |class| {
            let entry = entries.iter().find(|entry| entry.get(class_entry::CLASS) == class);
            let bytes =
                entry.and_then(|entry| lumps.bytes(LumpId::CoreData).tail(entry.usize(class_entry::OFFSET)).ok());
            bytes.is_some_and(|bytes| !moby::has_mesh(bytes))
        };
        let mut add = |part| add_pictures(level, loader, LumpId::Global(part));
        let mut packs = Vec::new();
        for (class, mesh, pictures) in PACKS {
            if let Some(mesh) = lumps.get(LumpId::Global(mesh))
                && lacks_mesh(class)
            {
                packs.push(Pack { class, mesh, slots: add(pictures) });
            }
        }
        let [paint, clank] = [GlobalPart::ShipPaint, GlobalPart::ClankPicture].map(|part| *add(part).first()?);
        Self { lumps, packs, paint, clank }
    }

    /// A whole class that replaces the level's.
    pub fn class(&self, class: i32) -> Option<Bytes<'a>> {
        if class == SHIP_HULL { self.lumps.get(LumpId::Global(GlobalPart::ShipHull)) } else { None }
    }

    /// The mesh of a class that has none in the level.
    pub fn pack(&self, class: i32) -> Option<Bytes<'a>> {
        self.packs.iter().find(|pack| pack.class == class).map(|pack| pack.mesh)
    }

    /// Gives a moby class the pictures that the game binds at run time.
    pub fn bind_pictures(&self, mut model: Model, entry: Record) -> Model {
        if let Some(pack) = self.packs.iter().find(|pack| Some(pack.class) == model.class) {
            model.textures = pack.slots.as_slice().into();
            return model;
        }
        let (picture, replaces) = match (self.lumps.game, entry.get(class_entry::BOUND_PICTURE)) {
            (Game::Rac2, _) => (self.paint, false),
            (_, WEARS_SHIP_PAINT) => (self.paint, true),
            (_, WEARS_CLANK) => (self.clank, true),
            _ => (None, false),
        };
        if picture.is_some() {
            let mut slots = model.textures.to_vec();
            for part in model.lods.iter().chain(model.meshes(Bangles::All)).flat_map(|mesh| &mesh.parts) {
                let Paint::Slot(slot) = part.material.paint else { continue };
                if let Some(slot) = slots.get_mut(usize::from(slot)).filter(|slot| replaces || slot.is_none()) {
                    *slot = picture;
                }
            }
            model.textures = slots.into();
        }
        model
    }
}

/// A lump that is one picture, or a list of them.
fn add_pictures(level: &mut Level, loader: &Loader, id: LumpId) -> Vec<Option<usize>> {
    let files = match loader.lumps.get(id) {
        Some(file) if file.data().starts_with(PIF_MAGIC) => vec![file],
        Some(list) => loader.or_empty(id, |_| mission::pictures(list)),
        None => Vec::new(),
    };
    textures::add_table(level, loader, TextureTable::Global, files.len(), |index, decoder| {
        Picture::read_pif(files[index], decoder.budget).map(Some)
    })
}
