//! Explanations in words, and the masks seen from the objects' side.

use glam::Vec3;
use racview::internal::base::phrases::short_list;
use racview::internal::level::bits::{BitTable, Changes, Cost};
use racview::internal::level::explain::{cells_showing, explain, nearest_cell_showing};
use racview::internal::level::visibility::ChosenMask;
use racview::internal::level::{Kind, Level, ObjectId};
use racview::{Game, OutsideRule};
use serde_json::Value;

use super::walls::{self, Hall, LOST_STATUE};
use crate::common::{levels, list};

fn steps(level: &Level, id: &str, camera: Vec3) -> Vec<String> {
    explain(level, level.object(id.parse().unwrap()).unwrap(), &level.mask_at(camera, OutsideRule::Game, None)).steps
}

#[test]
fn the_chain_runs_from_the_cell_to_the_outcome() {
    let mut source = walls::sound();
    source.mobys[1].bit = source.ties[1].bit;
    source.ties[2].bit = Some(-1);
    source.ties[3].bit = None;
    let (level, front_room) = (source.load(Game::Rac2).unwrap(), Vec3::new(17.0, 17.0, 9.0));
    assert_eq!(
        steps(&level, "tie:1", front_room),
        [
            "The camera is in cell (4, 4, 2), which has mask 0.",
            "The object has bit 101 from tie record 1, the last with its occlusion id, 1.",
            "It shares that bit with moby:1.",
            "Bit 101 is clear in the mask, so tie:1 is hidden.",
        ]
    );
    let next_door = steps(&level, "tfrag:0", front_room - 4.0 * Vec3::X);
    assert_eq!(next_door[0], "The camera is in no cell, so it borrows from next door: mask 0 of cell (4, 4, 2).");
    assert_eq!(next_door[3], "Bit 0 is set in the mask, so tfrag:0 is drawn.");
    for (id, reason) in
        [("tie:2", "bit -1"), ("tie:3", "No tie record has its occlusion id, 3."), ("moby:5", "opted out")]
    {
        let [cause, outcome] = &steps(&level, id, front_room)[..] else { panic!("{id}") };
        assert!(cause.contains(reason), "{cause}");
        assert!(outcome.contains("never hides"), "{cause}");
    }
    let stale = &levels()[2].0;
    assert!(steps(stale, "tfrag:0", Vec3::ZERO)[0].contains("stale"));
    assert!(steps(stale, "shrub:0", Vec3::ZERO)[0].contains("Shrubs"));
    assert_eq!(short_list(&[1, 2, 3, 4, 5, 6]), "1, 2, 3, 4 and 2 more");
}

#[test]
fn outcomes_costs_and_changes_agree_with_the_probes() {
    for (level, expected) in levels() {
        let shown = |probe: &Value| -> (ChosenMask, Vec<ObjectId>) {
            let ids = |kind| {
                list(&probe[format!("{kind}s")])
                    .iter()
                    .map(move |index| ObjectId::new(kind, index.as_u64().unwrap() as usize))
            };
            let camera = serde_json::from_value(probe["camera"].clone()).unwrap();
            (level.mask_at(camera, OutsideRule::All, None), Kind::CULLED.into_iter().flat_map(ids).collect())
        };
        let probes: Vec<_> =
            list(&expected["probes"]).iter().filter(|probe| !probe["cell"].is_null()).map(shown).collect();
        let bits = BitTable::new(level);
        for ((before, old), (active, ids)) in probes.iter().zip(&probes[1..]) {
            for object in level.scenery() {
                let explanation = explain(level, object, active);
                assert_eq!(explanation.is_drawn, object.id.kind == Kind::Shrub || ids.contains(&object.id));
                assert!(
                    object.bit() == 1023 || explanation.on_same_bit.len() + 1 == bits.objects_on(object.bit()).len()
                );
            }
            let drawn = ids.iter().map(|&id| level.object(id).unwrap()).chain(level.of_kind(Kind::Shrub));
            assert_eq!(bits.cost(&active.mask), drawn.map(Cost::of).sum());
            let only =
                |one: &[ObjectId], other: &[ObjectId]| one.iter().copied().filter(|id| !other.contains(id)).collect();
            assert_eq!(
                Changes::between(level, &before.mask, &active.mask),
                Changes { appeared: only(ids, old), disappeared: only(old, ids) }
            );
        }
    }
}

#[test]
fn the_cells_that_show_an_object_and_the_nearest() {
    let level = walls::sound().load(Game::Rac1).unwrap();
    let statue = level.object(Hall::Solid.statue()).unwrap();
    assert!(cells_showing(&level, statue).map(|cell| cell.at).eq(Hall::Solid.cells(1)));
    let (cell, view) = nearest_cell_showing(&level, statue, Vec3::ZERO).unwrap();
    assert_eq!((cell.at, view.eye), (Hall::Solid.cell(2, 0, 0), Vec3::new(26.0, 18.0, 10.0)));
    assert!(view.look_at.distance(statue.position()) < 0.1);
    assert_eq!(nearest_cell_showing(&level, level.object(LOST_STATUE).unwrap(), Vec3::ZERO), None);
}
