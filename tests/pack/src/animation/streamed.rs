//! Streamed frames (RAC4). Each pair of joints gets one row, in the narrowest stream that holds its changes.

use anyhow::Result;

use super::{StoredFrame, spread, steps};
use racview::internal::format::bytes::QW;
use racview::internal::format::write::out::{Out, fit};

/// By lane: constant rows, rows of small changes, rows stored in full.
const OPCODES: [u8; 3] = [0x00, 0x30, 0x18];
/// What the largest component of a rotation is scaled to.
const ROTATION_SIZE: f32 = 23170.0;

/// Rotations, scales and translations, each padded to whole pairs.
fn vectors(frame: &StoredFrame) -> [Vec<[i16; 4]>; 3] {
    let scaled = frame.rotations.iter().map(|rotation| rotation * ROTATION_SIZE / rotation.abs().max_element());
    let mut rotations: Vec<_> = scaled.map(|rotation| rotation.round().to_array().map(|value| value as i16)).collect();
    rotations.resize(rotations.len().next_multiple_of(2), [0; 4]);
    // An odd list is padded at the front, where the first real record overrides the padding.
    let padded = |records: &[[i16; 4]]| {
        let padding = (records.len() % 2 == 1).then(|| [0, 0, 0, records[0][3]]);
        padding.into_iter().chain(records.iter().copied()).collect()
    };
    [rotations, padded(&frame.scales), padded(&frame.translations)]
}

pub fn block(frames: &[StoredFrame]) -> Result<Vec<u8>> {
    let pairs = vectors(&frames[0]).map(|vectors| vectors.len() / 2);
    let rows: Vec<Vec<[i16; 8]>> =
        frames.iter().map(|frame| bytemuck::cast_slice(&vectors(frame).concat()).to_vec()).collect();
    let (mut bases, mut routes, mut opcodes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut fulls, mut deltas) = (vec![Vec::new(); frames.len()], vec![Vec::new(); frames.len()]);
    let mut loads = [0; 3];
    for pair in 0..rows[0].len() {
        let spreads: [(i16, i32); 8] = std::array::from_fn(|i| spread(rows.iter().map(|frame| frame[pair][i])));
        let base = spreads.map(|(middle, _)| middle);
        let lane = [0, 127].iter().filter(|&&most| spreads.iter().any(|&(_, reach)| reach > most)).count();
        bases.extend((lane < 2).then_some(base));
        for (number, frame) in rows.iter().enumerate() {
            match lane {
                1 => deltas[number].push(std::array::from_fn::<_, 8, _>(|i| steps(base[i], frame[pair][i]) as i8)),
                2 => fulls[number].push(frame[pair]),
                _ => {}
            }
        }
        let names_joint = |i: usize| pair >= pairs[0] && i % 4 == 3;
        let place = |i: usize| 0x80 + 32 * (loads[lane] % 4) + 4 * i + lane;
        routes.push(std::array::from_fn::<_, 8, _>(|i| if names_joint(i) { base[i] as u8 } else { place(i) as u8 }));
        opcodes.push(OPCODES[lane]);
        loads[lane] += 1;
    }
    // The loads run two steps ahead of the routes.
    opcodes.extend([OPCODES[0]; 2]);

    let mut block = Out::zeroed(QW);
    block.extend(bases.iter().copied());
    block.extend(routes.iter().copied());
    block.extend(opcodes);
    let shared_size = block.align(QW) as usize / QW;
    for (fulls, deltas) in fulls.iter().zip(&deltas) {
        block.block(QW, fulls);
        block.block(QW, deltas);
    }
    let (frame_size, joints) = (loads[2] + loads[1].div_ceil(2), frames[0].rotations.len());
    let counts = [2, shared_size, frame_size, bases.len(), routes.len(), loads[2], 0, joints];
    for (at, count) in counts.into_iter().chain(pairs).enumerate() {
        block.set(at, fit::<u8>("rows", count)?);
    }
    Ok(block.padded(QW))
}
