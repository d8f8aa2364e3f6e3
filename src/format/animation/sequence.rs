//! A sequence's frames and their timing, whichever form the frames have.

use anyhow::{Context, Result, ensure};

use super::{JointKey, Skeleton, packed, plain, streamed};
use crate::Game;
use crate::format::bytes::Bytes;
use crate::format::moby::header;
use crate::format::{Decoder, Measured};

/// Where a sequence is, as offsets in its lump.
#[derive(Clone, Copy, Debug)]
pub struct SequenceSlot {
    pub number: usize,
    pub start: usize,
    /// What frame pointers count from: the class, or for Ratchet the sequence itself.
    pub frames_base: usize,
}

impl SequenceSlot {
    /// The slots of a class that are in use.
    pub fn of_class(game: Game, class: Bytes) -> Result<Vec<Self>> {
        let count = header::LAYOUT.read(game, class, 0)?.usize(header::SEQUENCE_SLOTS);
        let frames_base = class.span().offset;
        let used = class.array::<u32>(header::LAYOUT.size(game), count)?.enumerate().filter(|(_, offset)| *offset != 0);
        Ok(used
            .map(|(number, offset)| Self { number, start: frames_base.saturating_add(offset as usize), frames_base })
            .collect())
    }
}

enum Frames<'a> {
    Plain(Vec<Bytes<'a>>),
    Packed { shared: Bytes<'a>, frames: Vec<Bytes<'a>> },
    Streamed(Bytes<'a>),
}

/// One animation of a moby class.
pub struct Sequence<'a> {
    skeleton: &'a Skeleton,
    frames: Frames<'a>,
    /// Ticks from each frame to the next; never empty. An infinite one holds its frame for good.
    pub durations: Vec<f32>,
}

impl<'a> Sequence<'a> {
    /// `None` for a sequence with no frames.
    pub fn read(lump: Bytes<'a>, slot: SequenceSlot, skeleton: &'a Skeleton) -> Result<Option<Self>> {
        let sequence = lump.tail(slot.start)?;
        let count = sequence.u8(0x10)?;
        if count == 0 {
            return Ok(None);
        }
        let from_ticks = |ticks: usize| if ticks == 0 { f32::INFINITY } else { ticks as f32 };
        if skeleton.streamed {
            let durations =
                sequence.array::<[u16; 2]>(0x20, count)?.map(|[ticks, _]| from_ticks(ticks.into())).collect();
            return Ok(Some(Self { skeleton, frames: Frames::Streamed(sequence.follow(0x1C)?), durations }));
        }

        let pointers = sequence.array::<u32>(0x1C, count)?;
        let is_packed = sequence.u32(0x1C)? >> 28 == 0xF;
        let frames: Vec<Bytes> = pointers
            .map(|pointer| lump.tail(slot.frames_base + (pointer & 0x0FFF_FFFF) as usize))
            .collect::<Result<_>>()?;
        // In case some build keeps an offset here, only a plausible rate counts.
        let rate_override = Some(sequence.get::<f32>(0x18)?).filter(|rate| (0.0001..=16.0).contains(rate));
        let duration = |frame: &Bytes| {
            Ok(match rate_override {
                Some(rate) => rate.recip(),
                None if is_packed => from_ticks(frame.u16(0)?),
                None => Some(frame.get::<f32>(0)?).filter(|&rate| rate > 1e-9).map_or(f32::INFINITY, f32::recip),
            })
        };
        let durations = frames.iter().map(duration).collect::<Result<_>>()?;
        let frames = if is_packed {
            // The sources differ on which byte counts the words before the shared block, so the streams decide.
            let after = |byte: usize| sequence.tail(0x1C + 4 * (count + sequence.u8(byte)?));
            let fitting = [0x13, 0x12].into_iter().filter_map(|byte| {
                let shared = after(byte).ok()?;
                Some((packed::slack(shared, skeleton)?, shared))
            });
            let best = fitting.min_by_key(|(slack, _)| *slack);
            Frames::Packed { shared: best.map_or_else(|| after(0x12), |(_, shared)| Ok(shared))?, frames }
        } else {
            Frames::Plain(frames)
        };
        Ok(Some(Self { skeleton, frames, durations }))
    }

    /// Ticks until the sequence starts again, or until it holds.
    pub fn length(&self) -> f32 {
        self.durations.iter().take_while(|ticks| ticks.is_finite()).sum()
    }

    /// Whether it starts again at its end, and holds no frame for good.
    pub fn loops(&self) -> bool {
        self.durations.iter().all(|ticks| ticks.is_finite())
    }

    /// The joints as one stored frame has them.
    pub fn key(&self, frame: usize) -> Result<Vec<JointKey>> {
        ensure!(frame < self.durations.len(), "there is no frame {frame}");
        match &self.frames {
            Frames::Plain(frames) => plain::read(frames[frame], self.skeleton),
            Frames::Packed { shared, frames } => packed::read(*shared, frames[frame], self.skeleton),
            Frames::Streamed(block) => streamed::read(*block, frame, self.skeleton),
        }
        .with_context(|| format!("frame {frame}"))
    }

    /// Decodes and poses every frame, and runs the checks that playing has no need of.
    pub fn check(&self, decoder: &mut Decoder) -> Result<()> {
        for frame in 0..self.durations.len() {
            decoder.budget.spend(16 * (self.skeleton.joints.len() + 16))?;
            self.skeleton.pose(&self.key(frame)?)?;
            match &self.frames {
                Frames::Plain(frames) => {
                    decoder.check(Measured::Everywhere, plain::sizes_agree(frames[frame])?, "a frame's sizes disagree")
                }
                Frames::Packed { shared, .. } => {
                    let fits = packed::slack(*shared, self.skeleton).is_some();
                    decoder.check(Measured::Nowhere, fits, "its base pose does not fit its streams");
                }
                Frames::Streamed(block) => {
                    decoder.check(Measured::Nowhere, streamed::sizes_agree(*block)?, "its sizes disagree")
                }
            }
        }
        Ok(())
    }

    /// The key at a moment, between the two frames around it.
    pub fn sample(&self, ticks: f32) -> Result<Vec<JointKey>> {
        let mut left = if self.loops() { ticks.rem_euclid(self.length()) } else { ticks.max(0.0) };
        for (frame, &duration) in self.durations.iter().enumerate() {
            if left < duration {
                let (from, part) = (self.key(frame)?, left / duration);
                if part == 0.0 {
                    return Ok(from);
                }
                let to = self.key((frame + 1) % self.durations.len())?;
                return Ok(from.iter().zip(to).map(|(from, to)| blend(from, &to, part)).collect());
            }
            left -= duration;
        }
        self.key(0)
    }
}

fn blend(from: &JointKey, to: &JointKey, part: f32) -> JointKey {
    JointKey {
        rotation: from.rotation.lerp(to.rotation, part),
        translation: from.translation.lerp(to.translation, part),
        scale: from.scale.lerp(to.scale, part),
        own_scale: from.own_scale.lerp(to.own_scale, part),
    }
}
