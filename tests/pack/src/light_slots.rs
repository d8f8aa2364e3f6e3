//! Ties and shrubs are lit at a limited number of places. This chooses them, and each vertex's share of them.

use glam::Vec3;

use super::mesh::distinct;

/// A place on a class that each instance lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightSlot {
    pub position: Vec3,
    pub normal: Vec3,
}

pub(super) struct LightSlots {
    pub slots: Vec<LightSlot>,
    /// The distance that counts as much as a normal turned by 60 degrees.
    reach: f32,
}

impl LightSlots {
    /// Every place if there is room, else those that are farthest apart.
    pub fn choose(places: impl Iterator<Item = LightSlot> + Clone, most: usize) -> Self {
        let reach =
            racview::internal::format::mesh::Bounds::of(places.clone().map(|place| place.position)).radius().max(1e-3)
                / 2.0;
        let bits = places.map(|place| [place.position, place.normal].map(|vector| vector.to_array().map(f32::to_bits)));
        let places = distinct(bits).into_iter().map(|place| place.map(|vector| Vec3::from(vector.map(f32::from_bits))));
        let mut this = Self { slots: places.map(|[position, normal]| LightSlot { position, normal }).collect(), reach };
        if this.slots.len() > most {
            let all = std::mem::take(&mut this.slots);
            let mut gaps = vec![f32::INFINITY; all.len()];
            while this.slots.len() < most {
                let farthest = (0..all.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0);
                this.slots.push(all[farthest]);
                for (gap, &place) in gaps.iter_mut().zip(&all) {
                    *gap = gap.min(this.gap(place, all[farthest]));
                }
            }
        }
        this
    }

    fn gap(&self, a: LightSlot, b: LightSlot) -> f32 {
        a.position.distance_squared(b.position) / (self.reach * self.reach) + a.normal.distance_squared(b.normal)
    }

    pub fn nearest(&self, place: LightSlot) -> usize {
        let gaps = self.slots.iter().map(|&slot| self.gap(place, slot)).enumerate();
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }

    /// The four slots whose mean is closest, in one of the patterns that a colour recipe can hold.
    pub fn recipe(&self, place: LightSlot) -> [u16; 4] {
        if let Some(own) = self.slots.iter().position(|slot| *slot == place) {
            return [own as u16; 4];
        }
        let mut near: Vec<(f32, usize)> = self.slots.iter().map(|&slot| self.gap(place, slot)).zip(0..).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let error = |recipe: &[usize; 4]| {
            let mean = |of: fn(&LightSlot) -> Vec3| recipe.iter().map(|&i| of(&self.slots[i])).sum::<Vec3>() / 4.0;
            self.gap(place, LightSlot { position: mean(|slot| slot.position), normal: mean(|slot| slot.normal) })
        };
        let patterns = [[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1], [0, 0, 1, 2], [0, 1, 2, 3]];
        let recipes = patterns.into_iter().map(|pattern| pattern.map(|rank: usize| near[rank.min(near.len() - 1)].1));
        recipes.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or_default().map(|slot| slot as u16)
    }
}
