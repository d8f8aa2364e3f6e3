//! The layouts that racview reads itself, to draw effects.

use super::{Field, FieldType};
use crate::Game;
use crate::base::id::Kind;
use crate::format::effects::{Role, grid, listed_pool, ocean, path_water, pit, pool, sea, square_pool, ties};
use crate::format::record::{FieldInfo, Layout};

/// The fields that hold indices, by name.
const LINKS: [(&str, Kind); 6] = [
    ("PATH", Kind::Path),
    ("AREA", Kind::Area),
    ("HIDING_CUBOIDS", Kind::Cuboid),
    ("SHOWING_CUBOID", Kind::Cuboid),
    ("TIE_GROUP", Kind::TieGroup),
    ("TIE_GROUPS", Kind::TieGroup),
];

/// The fields that racview knows a class to have.
pub fn fields(game: Game, kind: Kind, class: i32) -> Vec<Field> {
    let (Kind::Moby, Some(role)) = (kind, Role::of(game, class)) else { return Vec::new() };
    let layouts: &[&Layout] = match (role, class) {
        (Role::Ocean, _) => &[&ocean::pvar::LAYOUT],
        (Role::Sea, 2583) => &[&sea::pvar::LAYOUT, &sea::with_cuboids::LAYOUT],
        (Role::Sea, 4789) => &[&sea::pvar::LAYOUT, &sea::with_four_cuboids::LAYOUT],
        (Role::Sea, 2366) => &[&sea::pvar::LAYOUT, &sea::with_chunk::LAYOUT],
        (Role::Sea, _) => &[&sea::pvar::LAYOUT],
        (Role::PathWater, 9453) => &[&path_water::in_an_area::LAYOUT],
        (Role::PathWater, _) => &[&path_water::on_a_path::LAYOUT],
        (Role::Pool, 19) => &[&pool::textured::LAYOUT],
        (Role::Pool, _) if game == Game::Rac2 => &[&pool::freezing::LAYOUT],
        (Role::ListedPool, 1263 | 1393) => &[&listed_pool::swinging::LAYOUT],
        (Role::ListedPool, 751) => &[],
        (Role::ListedPool, _) => &[&listed_pool::filling::LAYOUT],
        (Role::SquarePool, _) => &[&square_pool::pvar::LAYOUT],
        (Role::Pit, _) => &[&pit::pvar::LAYOUT],
        (Role::PitCorner, _) => &[&pit::corner::LAYOUT],
        (Role::TieTurner, _) => &[&ties::turner::LAYOUT],
        (Role::TiePulser, _) => &[&ties::pulser::LAYOUT],
        (Role::Grid, _) => {
            let with_cuboids = grid::CLASSES.iter().filter(|known| known.class == class && known.hiding_cuboids > 0);
            return with_cuboids
                .map(|known| Field::new("hiding_cuboids", 0, FieldType::Link(Kind::Cuboid), known.hiding_cuboids))
                .collect();
        }
        (Role::Pool | Role::Stream, _) => &[],
    };
    layouts.iter().flat_map(|layout| layout.fields).filter_map(|info| field(game, info)).collect()
}

fn field(game: Game, info: &FieldInfo) -> Option<Field> {
    let link = LINKS.iter().find(|(name, _)| *name == info.name).map(|&(_, kind)| FieldType::Link(kind));
    let item_type = info.type_name.trim_start_matches('[').split(';').next()?.parse().ok();
    let field_type = link.or(item_type)?;
    let field =
        Field::new(&info.name.to_lowercase(), game.pick(info.offsets)?, field_type, info.size / field_type.size());
    Some(Field { help: info.meaning.trim().to_owned(), ..field })
}
