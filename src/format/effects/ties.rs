//! Mobys that turn a group of ties, or pulse its glow.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::{Pvar, check_numbers, indices};
use crate::Game;
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::record::layout;

layout! {
    turner, size 0x20 {
        /// Negative none
        TIE_GROUPS: [i32; 3] = 0x00,
        /// About X, Y and Z
        DEGREES_PER_SECOND: [f32; 3] = 0x10,
        /// Non-zero: each tie turns about itself, and not about the moby
        IS_ABOUT_ITSELF: i32 = 0x1C,
    }
}

layout! {
    pulser, size 0x26 {
        TIE_GROUP: i32 = 0x00,
        DEGREES_PER_SECOND: f32 = 0x04,
        /// Degrees. 0 fades between the colours; any other value switches there
        THRESHOLD: f32 = 0x08,
        /// Radians
        FIRST_PHASE: f32 = 0x0C,
        /// RAC2: 0 draws halos instead
        MODE: i32 = 0x1C,
        COLOUR_A: [u8; 3] = 0x20,
        COLOUR_B: [u8; 3] = 0x23,
    }
}

/// How some groups of ties turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub groups: Vec<usize>,
    radians_per_second: Vec3,
    /// The moby's position and axes, unless each tie turns about its own.
    pivot: Option<Affine3A>,
}

impl Turn {
    pub fn read(block: Pvar, moby: Affine3A) -> Result<Self> {
        let record = block.record(&turner::LAYOUT)?;
        check_numbers(&record.get(turner::DEGREES_PER_SECOND))?;
        Ok(Self {
            groups: indices(&record.get(turner::TIE_GROUPS)),
            radians_per_second: record.get(turner::DEGREES_PER_SECOND).map(f32::to_radians).into(),
            pivot: (record.get(turner::IS_ABOUT_ITSELF) == 0).then_some(moby),
        })
    }

    /// Where a tie is after some time.
    pub fn apply(&self, tie: Affine3A, seconds: f32) -> Affine3A {
        let (_, axes, origin) = self.pivot.unwrap_or(tie).to_scale_rotation_translation();
        let axes = if axes.is_finite() { axes.normalize() } else { Quat::IDENTITY };
        let pivot = Affine3A::from_rotation_translation(axes, origin);
        let angles = self.radians_per_second * seconds;
        pivot
            * Affine3A::from_quat(Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x))
            * pivot.inverse()
            * tie
    }
}

/// How the glow colour of a group of ties changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Pulse {
    pub group: usize,
    colours: [Vec3; 2],
    radians_per_second: f32,
    first_phase: f32,
    /// Radians; `None` fades smoothly.
    threshold: Option<f32>,
}

impl Pulse {
    /// `None` if the moby changes no colour.
    pub fn read(block: Pvar) -> Result<Option<Self>> {
        let record = block.record(&pulser::LAYOUT)?;
        let [speed, threshold, phase] =
            [pulser::DEGREES_PER_SECOND, pulser::THRESHOLD, pulser::FIRST_PHASE].map(|field| record.get(field));
        check_numbers(&[speed, threshold, phase])?;
        let draws_halos = block.game == Game::Rac2 && record.get(pulser::MODE) == 0;
        if draws_halos {
            return Ok(None);
        }
        let Ok(group) = record.get(pulser::TIE_GROUP).try_into() else {
            return Ok(None);
        };
        // The later games use a cosine.
        let lead = if block.game == Game::Rac2 || threshold != 0.0 { 0.0 } else { PI / 2.0 };
        Ok(Some(Self {
            group,
            colours: [pulser::COLOUR_A, pulser::COLOUR_B].map(|field| record.get(field).map(f32::from).into()),
            radians_per_second: speed.to_radians(),
            first_phase: phase + lead,
            threshold: (threshold != 0.0).then_some(threshold.to_radians()),
        }))
    }

    pub fn colour(&self, seconds: f32) -> [u8; 3] {
        /// After this many, an earlier frame no longer shows.
        const EASED_FRAMES: u8 = 60;
        let [a, b] = self.colours;
        let phase = |seconds: f32| (self.first_phase + self.radians_per_second * seconds + PI).rem_euclid(TAU) - PI;
        let Some(threshold) = self.threshold else {
            return a.lerp(b, (1.0 + phase(seconds).sin()) / 2.0).to_array().map(|channel| (channel + 1e-3) as u8 & !3);
        };
        let target = |frames_ago: u8| {
            if phase((seconds - f32::from(frames_ago) / TICKS_PER_SECOND).max(0.0)) > threshold { b } else { a }
        };
        let mut colour = target(EASED_FRAMES);
        for frames_ago in (0..EASED_FRAMES).rev() {
            colour = colour.lerp(target(frames_ago), 0.1);
        }
        colour.round().to_array().map(|channel| channel as u8)
    }
}
