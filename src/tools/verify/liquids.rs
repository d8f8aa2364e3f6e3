//! The liquids that a level has, beside those that the retail level of its number is known to have.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Game;
use crate::format::effects::grid;
use crate::level::Level;

/// How many liquids of one form were found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LiquidCount {
    pub form: &'static str,
    pub found: usize,
    /// The least that the retail level has, where that is known.
    pub expected: Option<usize>,
}

impl LiquidCount {
    pub fn of(level: &Level, is_retail: bool) -> Vec<Self> {
        let mut counts: BTreeMap<&'static str, Self> = BTreeMap::new();
        let none = |form| Self { form, found: 0, expected: None };
        for form in level.effects.liquids.iter().map(|liquid| <&str>::from(&liquid.form)) {
            counts.entry(form).or_insert(none(form)).found += 1;
        }
        for (form, count) in expected(level.game(), level.number()).filter(|_| is_retail) {
            counts.entry(form).or_insert(none(form)).expected = Some(count);
        }
        counts.into_values().collect()
    }

    pub fn falls_short(&self) -> bool {
        self.expected.is_some_and(|expected| self.found < expected)
    }
}

/// No counts are published for RAC3 and RAC4.
fn expected(game: Game, level: u32) -> impl Iterator<Item = (&'static str, usize)> {
    let seas = game.pick::<&[u32]>([&[11, 16], &[1, 6, 8, 9, 11, 13, 16, 18, 20], &[], &[]]);
    let pools = game.pick::<&[u32]>([&[1, 5, 7, 11, 12, 13], &[4, 6, 8, 18, 20], &[], &[]]);
    let grids = grid::CLASSES.iter().filter(|class| (game, class.level) == (Game::Rac1, level));
    let counts = [
        ("sea", usize::from(seas.contains(&level))),
        ("pool", usize::from(pools.contains(&level))),
        ("grid", grids.map(|class| class.sheets).sum()),
        ("square-pool", usize::from(game == Game::Rac2 && [8, 9, 19].contains(&level))),
        ("pit", usize::from(game == Game::Rac2 && [14, 19].contains(&level))),
        ("lava-flow", usize::from((game, level) == (Game::Rac1, 9))),
        ("still-lava", usize::from((game, level) == (Game::Rac1, 9))),
        ("ice", usize::from(game == Game::Rac1 && [12, 14].contains(&level))),
        ("stream", if (game, level) == (Game::Rac1, 1) { 17 } else { 0 }),
    ];
    counts.into_iter().filter(|&(_, count)| count > 0)
}
