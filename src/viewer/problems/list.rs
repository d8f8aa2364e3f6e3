//! The problems in the order of the list: filtered, without those dismissed, and grouped by place.

use std::collections::BTreeSet;
use std::ops::Range;

use super::chosen::{self, Choose};
use super::repair::is_repaired;
use super::rows::{self, Problem};
use crate::view::rules::places::region;
use crate::viewer::camera::minimap::paint_dot;
use crate::viewer::places::{Bookmarks, built_in_views};
use crate::viewer::prelude::*;
use crate::viewer::settings::RightTab;
use crate::viewer::shell::layout;
use crate::viewer::work::history::{self, Change};

/// A place reaches about this share of the way across the level, within [`PLACE_RADIUS`].
const PLACE_SHARE: f32 = 0.14;
const PLACE_RADIUS: [f32; 2] = [16.0, 80.0];
/// More dots than this would only hide the map.
const MAX_DOTS: usize = 1500;

/// The keys of the problems that the user has put away in this level.
#[derive(Resource, Default)]
pub struct Dismissed(pub BTreeSet<String>);

/// What the Problems tab lists.
#[derive(Resource, Default)]
pub struct ProblemList {
    problems: Vec<Problem>,
    pub(super) groups: Vec<Group>,
    pub(super) filter: String,
    /// How many there are before the filter, and how many more have been dismissed.
    pub(super) unfiltered: usize,
    pub(super) dismissed: usize,
    /// Rises each time that it is made.
    pub(super) revision: u64,
}

/// The problems of one place.
pub(super) struct Group {
    pub name: String,
    pub problems: Range<usize>,
}

impl ProblemList {
    /// In the order of the list.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub(super) fn index_of(&self, key: &str) -> Option<usize> {
        self.problems.iter().position(|problem| problem.key == key)
    }
}

/// Changes what is listed.
pub(super) enum Sift {
    Filter(String),
    /// If it is the chosen one, the next takes its place.
    Dismiss(String),
    RestoreDismissed,
}

impl Command for Sift {
    fn run(self, world: &mut World) -> Result<()> {
        match self {
            Self::Filter(filter) => {
                world.resource_mut::<ProblemList>().filter = filter;
                rebuild(world);
                Ok(())
            }
            Self::Dismiss(key) => {
                if chosen::current(world).is_some_and(|(_, problem)| problem.key == key) {
                    Choose::Step(1).run(world)?;
                }
                let mut keys = world.resource::<Dismissed>().0.clone();
                keys.insert(key);
                history::make(world, "dismissing a problem", Change::Dismissed(keys))
            }
            Self::RestoreDismissed => history::make(world, "bringing problems back", Change::Dismissed(default())),
        }
    }
}

/// Sets which are dismissed, and gives those that were.
pub fn replace_dismissed(world: &mut World, keys: BTreeSet<String>) -> BTreeSet<String> {
    let before = std::mem::replace(&mut world.resource_mut::<Dismissed>().0, keys);
    rebuild(world);
    before
}

/// Makes the list anew from all that is known.
pub(super) fn rebuild(world: &mut World) {
    let Some(loaded) = world.original() else { return };
    let (old, dismissed) = (world.resource::<ProblemList>(), &world.resource::<Dismissed>().0);
    let mut problems = rows::gather(world);
    let known = problems.len();
    problems.retain(|problem| !dismissed.contains(&problem.key));
    let unfiltered = problems.len();
    let words: Vec<String> = old.filter.split_whitespace().map(str::to_lowercase).collect();
    if !words.is_empty() {
        problems.retain(|problem| {
            let text = format!("{} {}", problem.heading(world), problem.detail).to_lowercase();
            words.iter().all(|word| text.contains(word))
        });
    }
    let mut list = ProblemList {
        filter: old.filter.clone(),
        unfiltered,
        dismissed: known - unfiltered,
        revision: old.revision + 1,
        ..default()
    };
    let bounds = loaded.level.playable_bounds();
    let radius = (PLACE_SHARE * bounds.size().truncate().max_element()).clamp(PLACE_RADIUS[0], PLACE_RADIUS[1]);
    for (centre, members) in by_place(problems, radius) {
        let name = match centre {
            Some(centre) => match nearest_name(world, centre, radius) {
                Some(name) => format!("Near “{name}”"),
                None => format!("{}, around {:.0}, {:.0}", text::sentence(region(bounds, centre)), centre.x, centre.y),
            },
            None => "The whole level".to_owned(),
        };
        list.groups.push(Group { name, problems: list.problems.len()..list.problems.len() + members.len() });
        list.problems.extend(members);
    }
    world.insert_resource(list);
    chosen::follow_list(world);
}

/// Each place is around the gravest problem that is in no other, so the gravest places come first.
fn by_place(problems: Vec<Problem>, radius: f32) -> Vec<(Option<Vec3>, Vec<Problem>)> {
    let mut places: Vec<(Option<Vec3>, Vec<Problem>)> = Vec::new();
    for problem in problems {
        let is_its_place = |centre: Option<Vec3>| match (centre, problem.place) {
            (Some(centre), Some(place)) => centre.truncate().distance(place.truncate()) < radius,
            (centre, place) => centre == place,
        };
        match places.iter_mut().find(|(centre, _)| is_its_place(*centre)) {
            Some((_, members)) => members.push(problem),
            None => places.push((problem.place, vec![problem])),
        }
    }
    places
}

fn nearest_name(world: &World, centre: Vec3, radius: f32) -> Option<&str> {
    let distance = |saved: &crate::view::saved::SavedView| saved.view.camera.eye.distance(centre);
    let near = Bookmarks::of_level(world).chain(built_in_views(world)).filter(|saved| distance(saved) < radius);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|saved| saved.name.as_str())
}

/// What stands beside the tab's name.
pub fn badge(viewer: &Viewer) -> String {
    match viewer.resource::<ProblemList>().unfiltered {
        0 => String::new(),
        problems => number(problems),
    }
}

/// A dot for each problem while the list is in sight, and a ring round the chosen one.
pub fn paint_on_map(painter: &egui::Painter, viewer: &Viewer, on_screen: impl Fn(Vec3) -> Option<egui::Pos2>) {
    if layout::right_tab(viewer) != Some(RightTab::Problems) {
        return;
    }
    let problems = viewer.resource::<ProblemList>().problems();
    // The gravest are painted last, and so on top.
    for problem in problems[..problems.len().min(MAX_DOTS)].iter().rev() {
        if let Some(place) = problem.place.and_then(&on_screen) {
            paint_dot(painter, place, 3.0, if is_repaired(viewer, problem) { theme::DRAWN } else { problem.colour });
        }
    }
    if let Some(place) = chosen::current(viewer).and_then(|(_, problem)| problem.place).and_then(&on_screen) {
        painter.circle_stroke(place, 7.0, (2.0, Color32::WHITE));
    }
}
