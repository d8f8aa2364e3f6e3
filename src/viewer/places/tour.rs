//! The first minutes: a word of welcome, and a tour of the demo that teaches the four things that racview is for.

use crate::platform::is_worked_by_touch;
use crate::viewer::actions::KeyLayout;
use crate::viewer::levels::Open;
use crate::viewer::prelude::*;
use crate::viewer::settings::{RightTab, change_settings};
use crate::viewer::shell::layout::ShowPanel;
use crate::viewer::ui::widgets::Button;

struct Stop {
    /// The name of one of the demo's views.
    view: &'static str,
    tab: RightTab,
    title: &'static str,
    /// `{keys}` stands for the flying keys.
    words: &'static str,
}

const STOPS: [Stop; 7] = [
    Stop {
        view: "Harbour at sunset",
        tab: RightTab::Occlusion,
        title: "Fly through a level",
        words: "Drag to look around, and fly with {keys}. A click on the map in the corner takes you anywhere, and Home brings you back.",
    },
    Stop {
        view: "Market",
        tab: RightTab::Occlusion,
        title: "Click anything",
        words: "Try a stall or a robot. The inspector on the right has its picture, its place and its textures, down to its bytes on the disc.",
    },
    Stop {
        view: "Street",
        tab: RightTab::Occlusion,
        title: "The game leaves things out",
        words: "From here it draws only a part of the level. That is occlusion. Switch it off and on at the top: the figures change, but the picture should not.",
    },
    Stop {
        view: "What the street hides",
        tab: RightTab::Occlusion,
        title: "See what is culled",
        words: "The game's camera is frozen in that street, and you have flown up. All that is blue is left out. Click a blue house to learn what hides it.",
    },
    Stop {
        view: "Fault 1: a hole",
        tab: RightTab::Problems,
        title: "Find what is wrong",
        words: "This level has planted faults. Here the game would leave out a tower that is in plain sight. Look for holes, on the right, finds such places.",
    },
    Stop {
        view: "From the sea",
        tab: RightTab::Occlusion,
        title: "Take a picture",
        words: "{screenshot} saves the view, and the Screenshot button has sizes, maps and labels. Drop a screenshot on this window to come back to where it was taken.",
    },
    Stop {
        view: "Harbour at sunset",
        tab: RightTab::Occlusion,
        title: "Now your own disc",
        words: "Drop an ISO, CHD or CSO image on this window. racview reads it where it is, and never changes it.",
    },
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TourState>().add_systems(LevelOpened, follow_source);
}

#[derive(Resource, Default)]
struct TourState {
    stop: Option<usize>,
    /// The demo is being opened for it.
    is_waiting: bool,
}

/// Moves through the tour.
pub enum Tour {
    /// Goes to a stop, opening the demo first if need be.
    GoTo(usize),
    /// Ends it, and the welcome.
    End,
}

impl Command for Tour {
    fn run(self, world: &mut World) -> Result<()> {
        change_settings(world, |settings| settings.has_been_welcomed = true);
        let Self::GoTo(index) = self else {
            world.insert_resource(TourState::default());
            return Ok(());
        };
        let demo = world.source().filter(|open| open.source.is_demo()).cloned();
        world.insert_resource(TourState { stop: Some(index), is_waiting: demo.is_none() });
        let Some(demo) = demo else { return Action::Demo.run(world) };
        let stop = STOPS.get(index).context("the tour has no such stop")?;
        let saved =
            demo.built_in.iter().find(|saved| saved.name == stop.view).context("the demo lacks a view of the tour")?;
        ShowPanel::RightTab(stop.tab).run(world)?;
        Open::Place(saved.view.clone().into()).run(world)
    }
}

fn follow_source(world: &mut World) {
    let is_demo = world.source().is_some_and(|open| open.source.is_demo());
    match *world.resource::<TourState>() {
        TourState { stop: Some(_), .. } if !is_demo => send(world, Tour::End),
        TourState { stop: Some(index), is_waiting: true } => send(world, Tour::GoTo(index)),
        TourState { .. } => {}
    }
}

/// Someone who clicks around in a disc of their own needs no more welcome.
pub fn notice_a_click(world: &mut World) {
    if !world.settings().has_been_welcomed && world.source().is_some_and(|open| !open.source.is_demo()) {
        send(world, Tour::End);
    }
}

/// Whether the welcome or a stop is on show. The welcome steps aside for whatever the user tries first.
pub fn has_card(viewer: &Viewer) -> bool {
    let state = viewer.resource::<TourState>();
    let is_busy = viewer.view().occlusion.frozen_at.is_some()
        || !viewer.view().selection.is_empty()
        || Action::Measure.is_on(viewer)
        || crate::viewer::problems::has_card(viewer);
    (state.stop.is_some() && !state.is_waiting) || (!viewer.settings().has_been_welcomed && !is_busy)
}

/// The welcome, or the stop's words.
pub fn card(ui: &mut Ui, viewer: &Viewer) {
    let keys = viewer.resource::<KeyLayout>().flying_keys();
    let Some(index) = viewer.resource::<TourState>().stop else { return welcome(ui, viewer, &keys) };
    let stop = &STOPS[index];
    title(ui, viewer, stop.title, "End the tour");
    ui.add(
        egui::Label::new(
            stop.words.replace("{keys}", &keys).replace("{screenshot}", &Action::Screenshot.keys(ui.ctx(), viewer)),
        )
        .wrap(),
    );
    widgets::sides(
        ui,
        |ui| _ = ui.label(text::caption(format!("{} of {}", index + 1, STOPS.len()))),
        |ui| {
            if index + 1 == STOPS.len() {
                Button::new(icons::FOLDER_OPEN, "Open a disc…").main().runs(ui, viewer, Action::Open);
            } else if Button::new("", "Next stop").main().clicked(ui) {
                viewer.send(Tour::GoTo(index + 1));
            }
            if index > 0 && widgets::button(ui, "Previous stop") {
                viewer.send(Tour::GoTo(index - 1));
            }
        },
    );
}

fn title(ui: &mut Ui, viewer: &Viewer, title: &str, way_out: &str) {
    widgets::sides(
        ui,
        |ui| _ = ui.heading(title),
        |ui| {
            if widgets::icon_button(ui, icons::X, way_out) {
                viewer.send(Tour::End);
            }
        },
    );
}

fn welcome(ui: &mut Ui, viewer: &Viewer, keys: &str) {
    let is_demo = viewer.source().is_some_and(|open| open.source.is_demo());
    title(ui, viewer, if is_demo { "This is racview's own demo world" } else { "Welcome to racview" }, "Put this away");
    let how = if is_worked_by_touch() {
        "Drag to look, pinch to fly, and tap anything.".to_owned()
    } else {
        format!("Drag to look, fly with {keys}, and click anything.")
    };
    ui.add(egui::Label::new(how).wrap());
    widgets::buttons(ui, |ui| {
        if is_demo {
            Button::new(icons::SIGNPOST, "Take the tour").main().runs(ui, viewer, Action::Tour);
            widgets::action_button(ui, viewer, "Open your own disc…", Action::Open);
        } else {
            widgets::action_button(ui, viewer, "Choose a level", Action::Levels);
            widgets::action_button(ui, viewer, "All keys", Action::Keys);
        }
    });
}
