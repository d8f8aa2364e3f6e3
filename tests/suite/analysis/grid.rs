//! The grid lookup and the three outside rules, against a model that only searches lists.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use proptest::prelude::*;
use racview::OutsideRule;
use racview::internal::format::bytes::{Bytes, LumpId};
use racview::internal::format::occlusion::{Grid, Mask, Octants, cell_bounds, cell_of};
use racview::internal::level::Occlusion;
use racview_pack::occlusion::mask_of;

use super::seeded;

const FIRST_OCTANT_BIT: u16 = 900;

/// Each cell shows one bit, and so does each octant. A mask is a list of bits, or `None` for everything.
struct Model {
    cells: BTreeMap<[i32; 3], u16>,
    octant_centre: Option<[f32; 3]>,
    previous: Option<Vec<u16>>,
}

impl Model {
    /// By the borders themselves, with no division. Nothing further out is a cell or next to one.
    fn cell_along(coordinate: f32) -> Option<i32> {
        (-9..9).find(|&cell| match (cell, 4.0 * cell as f32) {
            (0, _) => -4.0 < coordinate && coordinate < 4.0,
            (1.., border) => border <= coordinate && coordinate < border + 4.0,
            (_, border) => border - 4.0 < coordinate && coordinate <= border,
        })
    }

    fn near(camera: [f32; 3]) -> Option<[i32; 3]> {
        Some([Self::cell_along(camera[0])?, Self::cell_along(camera[1])?, Self::cell_along(camera[2])?])
    }

    fn neighbours(&self, camera: [f32; 3]) -> Vec<u16> {
        let Some(cell) = Self::near(camera) else { return Vec::new() };
        let along = |axis: usize| {
            let [lower, upper] = [-1, 1].map(|step| {
                let mut next = cell;
                next[axis] += step;
                self.cells.get(&next).copied()
            });
            if camera[axis] < 4.0 * cell[axis] as f32 + 2.0 { lower.or(upper) } else { upper.or(lower) }
        };
        (0..3).filter_map(along).collect()
    }

    fn step(&mut self, camera: [f32; 3], rule: OutsideRule) -> Option<Vec<u16>> {
        if let Some(&bit) = Self::near(camera).and_then(|cell| self.cells.get(&cell)) {
            self.previous = Some(vec![bit]);
            return self.previous.clone();
        }
        match rule {
            OutsideRule::Game => {
                let neighbours = self.neighbours(camera);
                self.previous = if neighbours.is_empty() { self.previous.take() } else { Some(neighbours) };
                self.previous.clone()
            }
            OutsideRule::Octant => self.octant_centre.map(|centre| {
                let beyond = (0..3).filter(|&axis| camera[axis] > centre[axis]);
                vec![FIRST_OCTANT_BIT + beyond.map(|axis| [4, 2, 1][axis]).sum::<u16>()]
            }),
            _ => None,
        }
    }
}

fn coordinate() -> impl Strategy<Value = f32> {
    let half_cells = (-5..10).prop_map(|halves| 2.0 * halves as f32);
    prop_oneof![
        12 => -9.0f32..20.0,
        6 => half_cells.clone(),
        3 => half_cells.clone().prop_map(f32::next_up),
        3 => half_cells.prop_map(f32::next_down),
        1 => prop::sample::select(vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, -0.0, 262_144.0, 8.6e9]),
    ]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_chosen_mask_is_the_models(
        cells in prop::collection::btree_map(prop::array::uniform3(0..4), 0..FIRST_OCTANT_BIT, 0..48),
        octant_centre in prop::option::of(prop::array::uniform3((-2..8).prop_map(|halves| 2.0 * halves as f32))),
        flight in prop::collection::vec(prop::array::uniform3(coordinate()), 1..30),
    ) {
        let written = cells.iter().map(|(&at, &bit)| (IVec3::from(at), mask_of([bit]))).collect();
        let bytes = racview_pack::Occlusion { cells: written, octants: None }.grid().unwrap();
        let masks = std::array::from_fn(|octant| mask_of([FIRST_OCTANT_BIT + octant as u16]));
        let occlusion = Occlusion {
            grid: Grid::read(Bytes::new(LumpId::CoreData, &bytes)).unwrap(),
            octants: octant_centre.map(|centre| Octants { centre: centre.into(), masks }),
            mappings: Default::default(),
        };
        for rule in [OutsideRule::Octant, OutsideRule::Game, OutsideRule::All] {
            let (mut model, mut previous) = (Model { cells: cells.clone(), octant_centre, previous: None }, None);
            for &camera in &flight {
                let active = occlusion.choose(camera.into(), rule, previous.as_ref());
                prop_assert_eq!(active.mask, model.step(camera, rule).map_or(Mask::ALL, mask_of), "{:?} at {:?}", rule, camera);
                previous = if active.is_remembered() { Some(active.mask) } else { previous };
            }
        }
    }

    #[test]
    fn a_point_is_within_the_bounds_of_its_cell(point in prop::array::uniform3(-40.0f32..40.0).prop_map(Vec3::from)) {
        let bounds = cell_bounds(cell_of(point));
        prop_assert!(point.cmpge(bounds.min).all());
        prop_assert!(point.cmple(bounds.max).all());
        prop_assert_eq!(cell_of(bounds.centre()), cell_of(point));
    }
}
