//! Sets the colours that the game has lit beside racview's.

use super::check::{Check, Outcome};
use super::memory::Memory;
use super::scenery::{InstanceTable, TIE_RECORD_SIZE};
use super::search::Layout;
use crate::Game;
use crate::format::tfrag;
use crate::level::{Kind, Level, Lighting, Object};

/// This value in a tie's or a shrub's record says that no point light falls on it.
const NO_POINT_LIGHTS: u16 = 0xFFFF;

/// An object, and where its lit colours are.
struct Lit<'a> {
    object: &'a Object,
    address: usize,
    count: usize,
}

pub(super) fn checks(memory: &Memory, level: &Level, layout: &Layout) -> Vec<Check> {
    let mut terrain = Vec::new();
    for table in &layout.terrain {
        for (object, _) in table.fragments(level) {
            let offset = level.lumps.field(object, tfrag::header::DATA) as usize
                + usize::from(level.lumps.field(object, tfrag::header::COLOURS));
            terrain.push(Lit {
                object,
                address: table.address + offset,
                count: level.lumps.field(object, tfrag::header::POSITION_COUNT).into(),
            });
        }
    }
    let mut checks = vec![compare("tfrag_colours", memory, level, &terrain)];
    // The sequels keep the colours of instances in a cache whose layout nobody knows.
    if level.game() == Game::Rac1 {
        let ties = instances(memory, level, Kind::Tie, layout.ties, |table, index| {
            Some(table.matrices + table.stride * index + 0x40)
        });
        let shrubs = instances(memory, level, Kind::Shrub, layout.shrubs, |table, index| {
            Some(memory.valid_pointer(table.pointer? + 4)? + 0x60 * index)
        });
        checks.extend([compare("tie_colours", memory, level, &ties), compare("shrub_colours", memory, level, &shrubs)]);
    }
    checks
}

fn instances<'a>(
    memory: &Memory,
    level: &'a Level,
    kind: Kind,
    table: Option<InstanceTable>,
    address: impl Fn(InstanceTable, usize) -> Option<usize>,
) -> Vec<Lit<'a>> {
    let lit = |object: &'a Object| {
        let (table, index) = (table?, object.id.index);
        let has_point_lights =
            memory.get::<u16>(table.records(memory)? + TIE_RECORD_SIZE * index + 0x1E) != NO_POINT_LIGHTS;
        if has_point_lights {
            return None;
        }
        let count = level.mesh_model(object)?.light_normals.len();
        Some(Lit { object, address: address(table, index)?, count })
    };
    level.of_kind(kind).iter().filter_map(lit).collect()
}

/// The console rounds towards zero, so a difference of 1 is none.
fn compare(name: &'static str, memory: &Memory, level: &Level, objects: &[Lit]) -> Check {
    let (mut by_difference, mut differing, mut alike) = ([0_usize; 3], Vec::new(), 0);
    for &Lit { object, address, count } in objects {
        let Lighting::Palette(range) = &object.lighting else { continue };
        let pairs = level.colours[range.clone()].iter().zip(memory.bytes(address, 4 * count).as_chunks::<4>().0);
        let differences: Vec<u8> =
            pairs.flat_map(|(ours, theirs)| [0, 1, 2].map(|i| ours[i].abs_diff(theirs[i]))).collect();
        for &difference in &differences {
            by_difference[usize::from(difference.min(2))] += 1;
        }
        alike += usize::from(differences.iter().any(|&difference| difference <= 1));
        differing.extend(differences.iter().any(|&difference| difference > 1).then_some(object.id.index));
    }
    let [same, by_one, by_more] = by_difference;
    let detail = format!("{same} channels the same, {by_one} off by 1, {by_more} by more");
    match Check::of(name, objects.len(), differing) {
        // Either the colours are elsewhere, or the lighting is another. One report cannot tell which.
        check if by_more > same + by_one => Check {
            outcome: if alike == 0 { Outcome::NotFound } else { Outcome::Undecided },
            differing: Vec::new(),
            detail,
            ..check
        },
        check if check.compared > 0 => Check { detail, ..check },
        check => check,
    }
}
