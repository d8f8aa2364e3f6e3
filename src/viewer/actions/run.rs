//! When each action can be used, and the commands that it stands for.

use strum::VariantArray;

use super::keyboard::{FocusList, Keyboard};
use crate::base::phrases::exact_point;
use crate::platform::need_desktop;
use crate::tools::live::pine::USUAL_SLOT;
use crate::view::{ClassId, Switch};
use crate::viewer::camera::{Navigate, Navigation};
use crate::viewer::capture::{self, Capture, Destination};
use crate::viewer::files::{AskPath, Wanted, named_after_level};
use crate::viewer::game::{FollowGame, RunningGame};
use crate::viewer::levels::{Open, saved_view};
use crate::viewer::library::Annotate;
use crate::viewer::measure::{Measure, Measuring};
use crate::viewer::objects::{self, Select};
use crate::viewer::occlusion::{self, ShowWipe};
use crate::viewer::palette::Mode;
use crate::viewer::places::tour::Tour;
use crate::viewer::places::{Bookmark, Bookmarks};
use crate::viewer::prelude::*;
use crate::viewer::problems::{self, Check, Choose, Compare, ProblemList};
use crate::viewer::route::EditRoute;
use crate::viewer::search::SourceQuery;
use crate::viewer::settings::{RightTab, change_settings};
use crate::viewer::shell::dialogs::{Dialog, ShowDialog};
use crate::viewer::shell::drawer::{Drawer, OpenDrawer, ShowDrawer};
use crate::viewer::shell::layout::{self, ShowPanel};
use crate::viewer::shell::notices::Notices;
use crate::viewer::shell::{Desktop, Quit};
use crate::viewer::viewport::{Clocks, Play, Viewport};
use crate::viewer::work::history::Travel;

const SCALE_STEP: f32 = 0.125;

/// The first selected object, if it is an instance of a class.
fn selected_instance(world: &World) -> Option<&Object> {
    world.level()?.object(*world.view().selection.first()?).filter(|object| object.class.is_some())
}

fn selected_class(world: &World) -> Result<ClassId> {
    let object = selected_instance(world).context("select an instance of a class first")?;
    Ok(ClassId { kind: Some(object.id.kind), class: object.class.unwrap_or_default() })
}

impl Action {
    /// The step of the history that it would take.
    pub(super) fn step(self, world: &World) -> Option<&str> {
        match self {
            Self::Undo => Travel::Undo.label(world),
            Self::Redo => Travel::Redo.label(world),
            _ => None,
        }
    }

    /// Whether it can be used now.
    pub fn is_enabled(self, world: &World) -> bool {
        use Action::*;
        let (level, view, navigation) = (world.level(), world.view(), world.resource::<Navigation>());
        match self {
            OpenPath | Quit => self.exists(),
            Open | Demo | Palette | FullScreen | Larger | Smaller | Escape => true,
            Tour | Keys | Words | About => true,
            Undo | Redo => self.step(world).is_some(),
            Back => navigation.can_go_back() && view.previewed_class.is_none(),
            Forward => navigation.can_go_forward() && view.previewed_class.is_none(),
            Frame | Hide | CopySelection | CopySelectionAsJson => !view.selection.is_empty(),
            Isolate => !view.selection.is_empty() || !view.isolated.is_empty(),
            ShowAll => !view.hidden.is_empty() || !view.isolated.is_empty(),
            SelectClass | NextOfClass | PreviousOfClass => selected_instance(world).is_some(),
            ShowClass => selected_instance(world).is_some_and(|object| object.triangles > 0),
            FindClass => selected_instance(world).is_some_and(|object| object.id.kind.is_scenery()),
            ComparePvars => selected_instance(world).is_some_and(|object| object.pvar.is_some()),
            ExportBookmarks => Bookmarks::of_source(world).next().is_some(),
            NextProblem | PreviousProblem => !world.resource::<ProblemList>().problems().is_empty(),
            Occlusion | Freeze | Reveal | NextCulledLook | NextGrid => {
                level.is_some_and(|level| level.occlusion.is_some())
            }
            Wipe => occlusion::Wipe::is_possible(world),
            FindHoles => world.original().is_some_and(|loaded| loaded.level.occlusion.is_some()),
            _ => level.is_some(),
        }
    }

    /// Whether it is a switch that is on.
    pub fn is_on(self, world: &World) -> bool {
        let view = world.view();
        match self {
            Self::LeftPanel => layout::shows_left_panel(world),
            Self::RightPanel => world.settings().shows_right_panel,
            Self::Minimap => world.settings().shows_minimap,
            Self::FollowGame => world.resource::<RunningGame>().status().is_some(),
            Self::Collision => view.layers.has(Layer::Collision),
            Self::Play => world.resource::<Clocks>().is_level_playing,
            Self::TopDown => view.camera.ortho.is_some(),
            Self::Orbit => world.resource::<Navigation>().is_orbiting(),
            Self::Reveal => world.resource::<Navigation>().is_revealing(),
            Self::Wipe => occlusion::Wipe::sides(world).is_some(),
            Self::Isolate => !view.isolated.is_empty(),
            Self::Measure => world.resource::<Measuring>().0,
            Self::Occlusion => view.occlusion.mode.is_on(),
            Self::Freeze => view.occlusion.mode.is_on() && view.occlusion.frozen_at.is_some(),
            _ => false,
        }
    }
}

impl Command for Action {
    fn run(self, world: &mut World) -> Result<()> {
        if !self.is_enabled(world) {
            return Ok(());
        }
        if self.needs_desktop() {
            need_desktop(&format!("\"{}\"", self.entry().label.trim_end_matches('…')))?;
        }
        let is_on = self.is_on(world);
        let dialog = ShowDialog::Open;
        let copy = |what, text| Notify::CopyText { what, text };
        match self {
            Self::Open => AskPath::new("Open a disc or a level", Wanted::Source, Open::Path).run(world),
            Self::OpenPath => AskPath::new("Open a disc or a level", Wanted::Source, Open::Path).typed().run(world),
            Self::Demo => Open::Path(crate::disc::DEMO.into()).run(world),
            Self::Levels => dialog(Dialog::Gallery).run(world),
            Self::Reload => Open::Reload.run(world),
            Self::Undo => Travel::Undo.run(world),
            Self::Redo => Travel::Redo.run(world),
            Self::Compare => {
                AskPath::new("Compare with an older disc or level", Wanted::FileToRead, Compare::With).run(world)
            }
            Self::OpenMemory => {
                AskPath::new("Open a save state or a memory dump", Wanted::FileToRead, FollowGame::OpenMemory)
                    .run(world)
            }
            Self::FollowGame if is_on => FollowGame::Leave.run(world),
            Self::FollowGame => FollowGame::Connect { slot: USUAL_SLOT }.run(world),
            Self::Export => dialog(Dialog::Export).run(world),
            Self::Verify => dialog(Dialog::Verify).run(world),
            Self::ImportNames => dialog(Dialog::ImportNames).run(world),
            Self::ImportLayouts => {
                let title = "Import Forge's pvar list, C++ headers or saved layouts";
                AskPath::new(title, Wanted::FileToRead, Annotate::ImportLayouts).run(world)
            }
            Self::ExportLayouts => {
                let file = Wanted::FileToWrite("pvar-layouts.json".to_owned());
                AskPath::new("Save pvar layouts", file, Annotate::ExportLayouts).run(world)
            }
            Self::ImportBookmarks => AskPath::new("Add bookmarks", Wanted::FileToRead, Bookmark::Import).run(world),
            Self::ExportBookmarks => {
                AskPath::new("Save bookmarks", Wanted::FileToWrite("views.json".to_owned()), Bookmark::Export)
                    .run(world)
            }
            Self::Quit => Quit.run(world),

            Self::Palette => dialog(Dialog::Palette(Mode::Everything)).run(world),
            Self::Find => dialog(Dialog::Palette(Mode::Objects)).run(world),
            Self::SearchDisc => dialog(Dialog::Palette(Mode::Disc)).run(world),
            Self::GoTo => dialog(Dialog::Palette(Mode::Position)).run(world),
            Self::Assets => dialog(Dialog::Assets(None)).run(world),
            Self::Bytes => ShowDrawer(Some(Drawer::Bytes(None))).run(world),

            Self::Back => Navigate::Back.run(world),
            Self::Forward => Navigate::Forward.run(world),
            Self::Start => Navigate::Start.run(world),
            Self::CopyPosition => copy("the position", exact_point(world.view().camera.eye)).run(world),
            Self::Orbit => Navigate::ToggleOrbit.run(world),
            Self::TopDown => Navigate::ToggleMap.run(world),
            Self::Bookmark => Bookmark::Add.run(world),
            Self::AddRouteKey => {
                ShowPanel::RightTab(RightTab::Route).run(world)?;
                EditRoute::AddKey.run(world)
            }

            Self::Frame => Navigate::FrameSelection.run(world),
            Self::SelectClass => Select::Class.run(world),
            Self::NextOfClass => Select::WithinClass(1).run(world),
            Self::PreviousOfClass => Select::WithinClass(-1).run(world),
            Self::ShowClass => Navigate::ShowClass(selected_class(world)?).run(world),
            Self::FindClass => SourceQuery::find_class(selected_class(world)?).run(world),
            Self::ComparePvars => SourceQuery::compare_pvars(selected_class(world)?).run(world),
            Self::CopySelection => copy("its data", objects::selection_as_text(world, false)).run(world),
            Self::CopySelectionAsJson => copy("its data", objects::selection_as_text(world, true)).run(world),
            Self::Hide => Select::Hide.run(world),
            Self::Isolate => Select::Isolate.run(world),
            Self::ShowAll => Select::ShowAll.run(world),
            Self::Escape => escape(world),

            Self::Reveal => Navigate::ToggleReveal.run(world),
            Self::Wipe => ShowWipe::Toggle.run(world),
            Self::Occlusion => set_occlusion(world, (!is_on).into(), None),
            Self::Freeze => {
                let standing =
                    world.resource::<Navigation>().camera_in_level(world.view()).unwrap_or(world.view().camera);
                set_occlusion(world, Switch::On, (!is_on).then_some(standing))
            }
            Self::NextCulledLook => edit(world, |view| next(&mut view.occlusion.culled)),
            Self::NextGrid => edit(world, |view| next(&mut view.occlusion.grid)),
            Self::FindHoles => Check::Holes(default()).run(world),
            Self::FindFlaws => Check::Flaws.run(world),
            Self::NextProblem => Choose::Step(1).run(world),
            Self::PreviousProblem => Choose::Step(-1).run(world),

            Self::Screenshot => Capture::quick(world, Destination::NewFile).run(world),
            Self::CopyPicture => Capture::quick(world, Destination::Clipboard).run(world),
            Self::PictureDialog => dialog(Dialog::Screenshot).run(world),
            Self::WindowPicture => Desktop::Screenshot(Destination::NewFile).run(world),
            Self::Film => dialog(Dialog::Film).run(world),
            Self::ClassPictures => {
                let folder = named_after_level(world, "-classes");
                AskPath::new("A folder for the classes' pictures", folder, Capture::Classes).run(world)
            }
            Self::CopyCommand => {
                let options = world.resource::<Viewport>().as_picture();
                copy("the command", capture::command_for(world, world.view(), &options)).run(world)
            }
            Self::CopyView => copy("the view", serde_json::to_string(&saved_view(world, world.view()))?).run(world),

            Self::Collision => edit(world, toggle_collision),
            Self::Measure => Measure::Toggle.run(world),
            Self::Play => Play::Level(!is_on).run(world),
            Self::LeftPanel => ShowPanel::Left(!is_on).run(world),
            Self::RightPanel | Self::Minimap | Self::Larger | Self::Smaller => {
                change_settings(world, |settings| match self {
                    Self::RightPanel => settings.shows_right_panel = !is_on,
                    Self::Minimap => settings.shows_minimap = !is_on,
                    Self::Larger => settings.scale = settings.interface_scale() + SCALE_STEP,
                    _ => settings.scale = settings.interface_scale() - SCALE_STEP,
                });
                Ok(())
            }
            Self::FullScreen => Desktop::ToggleFullScreen.run(world),
            Self::Tour => Tour::GoTo(0).run(world),
            Self::Keys => dialog(Dialog::Keys).run(world),
            Self::Words => dialog(Dialog::Words).run(world),
            Self::About => dialog(Dialog::About).run(world),
        }
    }
}

fn edit(world: &mut World, change: impl FnOnce(&mut View)) -> Result<()> {
    change_view(world, change);
    Ok(())
}

fn set_occlusion(world: &mut World, mode: Switch, frozen_at: Option<Camera>) -> Result<()> {
    edit(world, |view| {
        view.occlusion.mode = mode;
        match frozen_at {
            Some(camera) => view.freeze_at(camera),
            None => view.unfreeze(),
        }
    })
}

fn next<T: VariantArray + PartialEq + Copy>(choice: &mut T) {
    let index = T::VARIANTS.iter().position(|other| other == choice).unwrap_or_default();
    *choice = T::VARIANTS[(index + 1) % T::VARIANTS.len()];
}

/// Switching it off brings back any scenery that was put away to see it.
fn toggle_collision(view: &mut View) {
    let is_on = !view.layers.has(Layer::Collision);
    view.layers.set(Layer::Collision, is_on);
    view.layers.set(Layer::HeroCollision, is_on);
    if !is_on && !objects::shows_scenery(view) {
        objects::set_scenery(view, true);
    }
}

/// Leaves the innermost thing that can be left.
fn escape(world: &mut World) -> Result<()> {
    if world.resource::<Keyboard>().list().is_some() {
        FocusList(None).run(world)?;
    }
    if world.resource::<Notices>().all().iter().any(|notice| notice.is_standing()) {
        Notify::Dismiss(None).run(world)
    } else if world.resource::<Measuring>().0 {
        Measure::Toggle.run(world)
    } else if world.view().previewed_class.is_some() {
        Navigate::LeaveClass.run(world)
    } else if occlusion::Wipe::sides(world).is_some() {
        ShowWipe::Toggle.run(world)
    } else if problems::has_card(world) {
        Choose::Nothing.run(world)
    } else if !world.view().selection.is_empty() {
        Select::All(Vec::new()).run(world)
    } else if world.resource::<Navigation>().is_revealing() {
        Navigate::ToggleReveal.run(world)
    } else if world.resource::<OpenDrawer>().contents.is_some() {
        ShowDrawer(None).run(world)
    } else {
        Ok(())
    }
}
