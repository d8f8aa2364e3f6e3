//! Packed frames (RAC2, RAC3).

use anyhow::{Result, ensure};

use super::{StoredFrame, spread, steps};
use racview::internal::format::write::out::{Out, fit};

/// The shared block, and each frame.
pub fn write(frames: &[StoredFrame]) -> Result<(Vec<u8>, Vec<Vec<u8>>)> {
    let rotations: Vec<Vec<[i16; 4]>> = frames.iter().map(|frame| frame.rotation_words().collect()).collect();
    // The low two bits of a base choose the narrowest stream that holds its changes.
    let base = |component: usize| {
        let (middle, reach) = spread(rotations.iter().map(|frame| frame[component / 3][component % 3]));
        middle & !3 | [0, 127, 511].iter().filter(|&&most| reach > most).count() as i16
    };
    let bases: Vec<i16> = (0..3 * rotations[0].len()).map(base).collect();
    let with_rule = |rule: i16| bases.iter().filter(|&base| base & 3 == rule).count();
    let words_at = 4 * with_rule(2).div_ceil(3);
    let bytes_at = words_at + 2 * with_rule(3);
    let signs_at = bytes_at + with_rule(1);
    ensure!(words_at < 1 << 10 && signs_at < 1 << 11, "its frames are too large to pack");

    let records = |frame: &StoredFrame| [frame.scales.as_slice(), &frame.translations].concat();
    let base_records = records(&frames[0]);
    let mut shared = Out::default();
    shared.push((words_at | bytes_at << 10 | signs_at << 21) as u32);
    shared.extend(bases.iter().copied());
    shared.push([fit::<u8>("scales", frames[0].scales.len())?, frames[0].translations.len() as u8]);
    shared.extend(base_records.iter().copied());

    let write_frame = |(frame, rotations): (&StoredFrame, &Vec<[i16; 4]>)| {
        let components = || bases.iter().zip(rotations.iter().flat_map(|rotation| &rotation[..3]));
        let stream = |rule: i16| components().filter(move |(base, _)| *base & 3 == rule);
        let mut out = Out::default();
        out.push([frame.ticks, frame.stamp]);
        let tens: Vec<i32> = stream(2).map(|(&base, &value)| steps(base, value) & 0x3FF).collect();
        out.extend(tens.chunks(3).map(|three| three.iter().rev().fold(0, |word, ten| word << 10 | ten)));
        out.extend(stream(3).map(|(_, &value)| value));
        out.extend(stream(1).map(|(&base, &value)| steps(base, value) as i8));
        out.extend(
            rotations.chunks(8).map(|eight| eight.iter().rev().fold(0, |bits, q| bits << 1 | u8::from(q[3] < 0))),
        );
        for (base, record) in base_records.iter().zip(records(frame)) {
            record_change(&mut out, base, record);
        }
        out.0
    };
    Ok((shared.0, frames.iter().zip(&rotations).map(write_frame).collect()))
}

fn record_change(out: &mut Out, base: &[i16; 4], record: [i16; 4]) {
    let (rules_at, mut rules) = (out.len(), 0u8);
    out.push(rules);
    for axis in (0..3).filter(|&axis| record[axis] != base[axis]) {
        if let Ok(step) = i8::try_from(steps(base[axis], record[axis])) {
            rules |= 1 << (2 * axis);
            out.push(step);
        } else {
            rules |= 2 << (2 * axis);
            out.push(record[axis]);
        }
    }
    out.set(rules_at, rules);
}
