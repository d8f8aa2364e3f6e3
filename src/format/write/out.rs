//! The buffer that every writer fills, and records written through the readers' own layouts.

use anyhow::{Result, anyhow};
use bytemuck::Pod;
use glam::Vec3;

use crate::Game;
use crate::format::record::{Field, Layout};

/// The bytes of a block that is being written.
#[derive(Default)]
pub struct Out(pub Vec<u8>);

impl Out {
    pub fn zeroed(len: usize) -> Self {
        Self(vec![0; len])
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push<T: Pod>(&mut self, value: T) {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
    }

    pub fn extend<T: Pod>(&mut self, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.push(value);
        }
    }

    /// Pads with zeros, and gives the offset of what comes next.
    pub fn align(&mut self, alignment: usize) -> u32 {
        self.0.resize(self.len().next_multiple_of(alignment), 0);
        self.len() as u32
    }

    /// Adds aligned values, and gives their offset.
    pub fn block<T: Pod>(&mut self, alignment: usize, values: &[T]) -> u32 {
        let offset = self.align(alignment);
        self.0.extend_from_slice(bytemuck::cast_slice(values));
        offset
    }

    /// Replaces a value that has been written already.
    pub fn set<T: Pod>(&mut self, offset: usize, value: T) {
        self.overwrite(offset, bytemuck::bytes_of(&value));
    }

    pub fn overwrite(&mut self, offset: usize, bytes: &[u8]) {
        self.0[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    pub fn padded(mut self, alignment: usize) -> Vec<u8> {
        self.align(alignment);
        self.0
    }
}

/// Values for some fields of one record. A later value wins, and a game that lacks a field leaves it out.
#[derive(Clone, Debug, Default)]
pub struct Fields(Vec<([Option<usize>; 4], Vec<u8>)>);

impl Fields {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn with<T: Pod>(mut self, field: Field<T>, value: T) -> Self {
        self.0.push((Game::ALL.map(|game| field.offset(game)), bytemuck::bytes_of(&value).to_vec()));
        self
    }

    /// A field that readers skip, and so have no name for.
    #[must_use]
    pub fn at<T: Pod>(self, offset: usize, value: T) -> Self {
        self.with(Field::new([Some(offset); 4]), value)
    }

    /// Adds values that win over these.
    #[must_use]
    pub fn then(mut self, later: &Self) -> Self {
        self.0.extend_from_slice(&later.0);
        self
    }

    /// The record, with zeros in every other field.
    pub fn bytes(&self, layout: &Layout, game: Game) -> Vec<u8> {
        let mut record = Out::zeroed(layout.size(game));
        for (offsets, value) in &self.0 {
            if let Some(offset) = game.pick(*offsets) {
                record.overwrite(offset, value);
            }
        }
        record.0
    }
}

/// A count or an offset in the width that the format gives it.
pub fn fit<T: TryFrom<usize>>(what: &str, value: usize) -> Result<T> {
    T::try_from(value).map_err(|_| anyhow!("{value} {what} is more than the format can hold"))
}

/// A number rounded to the 16 bits that the format gives it.
pub fn word(what: &str, value: f32) -> Result<i16> {
    let fits = (-32768.0..=32767.0).contains(&value.round());
    fits.then_some(value.round() as i16).ok_or_else(|| anyhow!("{what} is out of the format's range"))
}

pub fn words(what: &str, value: Vec3) -> Result<[i16; 3]> {
    Ok([word(what, value.x)?, word(what, value.y)?, word(what, value.z)?])
}
