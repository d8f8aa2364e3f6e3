//! How fast the shells of RAC2's sky turn. The table is in the level's overlay, and only the code there says where.
//!
//! The function that turns a shell reads the table through a pointer, which another function sets from a constant.
//! Both are recognised by their MIPS instructions, so no address has to be known.

use std::collections::BTreeSet;

use glam::Vec3;

use super::overlay::Overlay;
use crate::format::bytes::Bytes;

/// The table has room for more shells than a sky can have.
const TABLE_SHELLS: usize = 10;
/// How the function that turns a shell opens: it makes its frame and multiplies the shell's number by 12.
const TURN_OPENING: [u32; 4] = [0x27BD_FFC0, 0x2403_000C, 0xFFB1_0018, 0x0083_8818];
/// Where that function loads the pointer, once for each axis, in bytes from its start.
const POINTER_LOADS: [usize; 3] = [20, 68, 104];

// The upper halves of `lui v0`, `lw v0, (v0)`, `addiu v0, v0` and `sw v0, (gp)`.
const LOAD_UPPER: u32 = 0x3C02;
const LOAD: u32 = 0x8C42;
const ADD: u32 = 0x2442;
const STORE_GLOBAL: u32 = 0xAF82;
/// The compiler can put this many other instructions between two that belong together.
const MAX_GAP: usize = 12;
/// In radians a frame. An integer or a pointer, read as a float, is far smaller than the least.
const PLAUSIBLE_SPEEDS: std::ops::RangeInclusive<f32> = 1.0e-9..=0.1;

/// Radians a frame about X, Y and Z for each shell. It is `None` unless exactly one table fits.
pub fn find(overlay: &Overlay) -> Option<Vec<Vec3>> {
    let pointer = overlay.sections().find_map(pointer_address)?;
    let stored = overlay.sections().flat_map(|code| constants_stored_near(code, pointer));
    let mut tables = stored.collect::<BTreeSet<u32>>().into_iter().filter_map(|address| table_at(overlay, address));
    let table = tables.next()?;
    tables.next().is_none().then_some(table)
}

/// The signed constant of the instruction at an offset, if it is this operation.
fn operand(code: Bytes, offset: usize, operation: u32) -> Option<u32> {
    let word: u32 = code.get(offset).ok()?;
    (word >> 16 == operation).then_some(word as i16 as u32)
}

fn offsets_where(code: Bytes, is_wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = usize> {
    code.values::<u32>().enumerate().filter(move |&(_, word)| is_wanted(word)).map(|(number, _)| 4 * number)
}

fn pointer_address(code: Bytes) -> Option<u32> {
    offsets_where(code, |word| word == TURN_OPENING[0]).find_map(|start| {
        let loaded =
            |at: usize| Some((operand(code, at, LOAD_UPPER)? << 16).wrapping_add(operand(code, at + 4, LOAD)?));
        if code.get::<[u32; 4]>(start).ok()? != TURN_OPENING {
            return None;
        }
        let [first, second, third] = POINTER_LOADS.map(|offset| loaded(start + offset));
        if first == second && first == third { first } else { None }
    })
}

/// The constants that may be stored at `pointer`. A store counts from the global pointer, which differs by release
/// but is a multiple of 16.
fn constants_stored_near(code: Bytes, pointer: u32) -> impl Iterator<Item = u32> {
    let before = move |end: usize, operation| {
        let mut offsets = (1..=MAX_GAP).filter_map(|back| end.checked_sub(4 * back));
        offsets.find_map(|offset| Some((offset, operand(code, offset, operation)?)))
    };
    let could_set_it = move |word: u32| word >> 16 == STORE_GLOBAL && word % 16 == pointer % 16;
    offsets_where(code, could_set_it).filter_map(move |store| {
        let (add, lower) = before(store, ADD)?;
        let (_, upper) = before(add, LOAD_UPPER)?;
        Some((upper << 16).wrapping_add(lower))
    })
}

fn table_at(overlay: &Overlay, address: u32) -> Option<Vec<Vec3>> {
    let table = overlay.at(address, TABLE_SHELLS * size_of::<Vec3>())?;
    let mut speeds = table.values::<f32>().filter(|&speed| speed != 0.0);
    let is_table = speeds.clone().next().is_some() && speeds.all(|speed| PLAUSIBLE_SPEEDS.contains(&speed.abs()));
    is_table.then(|| table.values().collect())
}
