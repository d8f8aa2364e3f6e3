//! The occlusion grid, the octant override and the mappings.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use glam::IVec3;

use super::node::node;
use super::out::{Out, fit};
use crate::format::bytes::QW;
use crate::format::occlusion::{EMPTY_CELL, Mask, Octants};

/// The cells and masks to write. The bits are on the fragments, ties and mobys themselves.
#[derive(Clone, Debug, Default)]
pub struct Occlusion {
    /// Equal masks are stored once.
    pub cells: Vec<(IVec3, Mask)>,
    pub octants: Option<Octants>,
}

/// The mask that shows just these bits.
pub fn mask_of(bits: impl IntoIterator<Item = u16>) -> Mask {
    let mut mask = Mask::NONE;
    for bit in bits {
        mask.set(bit);
    }
    mask
}

/// The bytes that a grid of these cells needs before its masks.
pub fn tree_size(cells: &[IVec3]) -> Result<usize> {
    let grid =
        Occlusion { cells: cells.iter().map(|&cell| (cell, Mask::NONE)).collect(), octants: None }.unpadded_grid()?;
    Ok(grid.len().saturating_sub(size_of::<Mask>()))
}

impl Occlusion {
    /// The grid's block, padded as the core data needs it.
    pub fn grid(&self) -> Result<Vec<u8>> {
        Ok(Out(self.unpadded_grid()?).padded(0x40))
    }

    pub fn unpadded_grid(&self) -> Result<Vec<u8>> {
        let mut layers: BTreeMap<i32, BTreeMap<i32, BTreeMap<i32, Mask>>> = BTreeMap::new();
        for &(at, mask) in &self.cells {
            ensure!(at.min_element() >= 0 && at.max_element() < 0xFFFF, "cell {at} is out of the format's range");
            layers.entry(at.z).or_default().entry(at.y).or_default().insert(at.x, mask);
        }
        let (mut masks, mut numbers) = (Vec::new(), HashMap::new());
        let mut grid = Out::zeroed(4);
        let pointer = |offset: usize| fit::<u16>("words of grid nodes", offset / 4);
        let root = node(&mut grid, &layers, 2);
        for (&z, rows) in &layers {
            let y_node = node(&mut grid, rows, 2);
            grid.set(root.slot(z), pointer(y_node.offset)?);
            for (&y, cells) in rows {
                let x_node = node(&mut grid, cells, 2);
                grid.set(y_node.slot(y), pointer(x_node.offset)?);
                grid.0[x_node.offset + 4..].fill(0xFF);
                for (&x, &mask) in cells {
                    let number = *numbers.entry(mask).or_insert_with(|| {
                        masks.push(mask);
                        masks.len() - 1
                    });
                    ensure!(number < usize::from(EMPTY_CELL), "it has more masks than the format can hold");
                    grid.set(x_node.slot(x), number as u16);
                }
            }
        }
        let masks_at = grid.block(QW, &masks);
        grid.set(0, masks_at);
        Ok(grid.0)
    }
}

/// The block of the octant override.
pub fn octants(octants: &Octants) -> Vec<u8> {
    let mut block = Out::default();
    block.push(octants.centre.extend(0.0));
    block.push(octants.masks);
    block.0
}

/// The mappings section, from a bit and an id for each record of terrain, of ties and of mobys.
pub fn mappings(records: [&[[i32; 2]]; 3]) -> Vec<u8> {
    let mut section = Out::default();
    section.push(records.map(|kind| kind.len() as u32));
    section.block(QW, &records.concat());
    section.0
}
