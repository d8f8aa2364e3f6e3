//! Which order of pixels won for the RAC4 pictures that the sources disagree about.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::format::texture::TriedOrder;
use crate::level::Level;

/// The pictures of one table that one order won.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OrderWins {
    pub table: &'static str,
    pub order: TriedOrder,
    pub pictures: u64,
    /// How many times rougher the next best order was: the geometric mean, and the closest call.
    pub mean_margin: f64,
    pub least_margin: f64,
}

impl OrderWins {
    pub fn of(level: &Level) -> Vec<Self> {
        let votes = level.textures.iter().filter_map(|texture| {
            let vote = texture.picture.order_vote?;
            let margin = f64::from(vote.margin);
            Some(Self {
                table: texture.table.into(),
                order: vote.winner,
                pictures: 1,
                mean_margin: margin,
                least_margin: margin,
            })
        });
        Self::sum(votes)
    }

    pub fn sum(parts: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut sums: BTreeMap<_, Self> = BTreeMap::new();
        for part in parts {
            let add = |sum: &mut Self| {
                sum.pictures += part.pictures;
                sum.mean_margin *=
                    (part.mean_margin / sum.mean_margin).powf(part.pictures as f64 / sum.pictures as f64);
                sum.least_margin = sum.least_margin.min(part.least_margin);
            };
            sums.entry((part.table, part.order)).and_modify(add).or_insert(part);
        }
        sums.into_values().collect()
    }
}
