//! What is written on the next screenshot. Callouts are the user's work, so they belong to their level.

use serde::{Deserialize, Serialize};

use crate::tools::picture::flags::Fit;
use crate::view::rules::identity::Identity;
use crate::view::saved::{Callout, CalloutTarget, MAX_CALLOUT_LETTERS, MAX_CALLOUTS, PictureOptions};
use crate::viewer::places;
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::{Dialog, ShowDialog};
use crate::viewer::work::history::{self, Change};

/// The screenshot dialog's choices.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct Figure {
    /// Its marks and its legend are filled in from the fields below.
    pub options: PictureOptions,
    /// Otherwise it is as large as the view.
    pub has_own_size: bool,
    /// `None` leaves it to the view.
    pub has_legend: Option<bool>,
    pub has_selection: Option<bool>,
    /// The classes to put dots on, as they are typed.
    pub marks: String,
    /// What a map takes in, if not what is on screen.
    pub fit: Option<Fit>,
}

/// A callout as the history and the level's work keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptCallout {
    callout: Callout,
    /// The object that it points at, if it is not a point.
    object: Option<Identity>,
}

/// The open level's callouts, in the form that outlasts a rebuild.
pub fn kept_callouts(world: &World) -> Vec<KeptCallout> {
    let keep = |callout: &Callout| {
        let object = match callout.target {
            CalloutTarget::Object(id) => world.level().and_then(|level| Identity::of(level, id)),
            CalloutTarget::Point(_) => None,
        };
        KeptCallout { callout: callout.clone(), object }
    };
    world.resource::<Figure>().options.callouts.iter().map(keep).collect()
}

/// Sets the callouts. One whose object is gone points at where that was.
pub fn restore_callouts(world: &mut World, kept: Vec<KeptCallout>) {
    let mut callouts = Vec::new();
    for KeptCallout { mut callout, object } in kept.into_iter().take(MAX_CALLOUTS) {
        if let (Some(object), Some(level)) = (object, world.level()) {
            callout.target = object.find(level).map_or(CalloutTarget::Point(object.position), CalloutTarget::Object);
        }
        if callout.check().is_ok() {
            callouts.push(callout);
        }
    }
    world.resource_mut::<Figure>().options.callouts = callouts;
}

/// A callout for each bookmark's pin in the view that has none yet, as far as a picture has room for them.
pub fn callouts_for_pins(world: &World, present: &[Callout]) -> Vec<Callout> {
    let callouts = places::pinned(world, *world.resource()).map(|(saved, _)| Callout {
        target: CalloutTarget::Point(saved.view.camera.eye),
        text: saved.name.chars().take(MAX_CALLOUT_LETTERS).collect(),
        offset: None,
    });
    let new = callouts.filter(|callout| present.iter().all(|other| other.target != callout.target));
    new.filter(|callout| callout.check().is_ok()).take(MAX_CALLOUTS.saturating_sub(present.len())).collect()
}

/// Changes the figure.
pub enum EditFigure {
    Set(Box<Figure>),
    /// Adds a callout, and opens the dialog to type it in.
    AddCallout(CalloutTarget),
    /// Takes over the options of a saved picture, and opens the dialog if anything is written on that.
    Adopt(PictureOptions),
}

impl Command for EditFigure {
    fn run(self, world: &mut World) -> Result<()> {
        let mut figure = world.resource::<Figure>().clone();
        let opens_dialog = !matches!(self, Self::Set(_));
        match self {
            Self::Set(edited) => figure = *edited,
            Self::AddCallout(target) => {
                ensure!(figure.options.callouts.len() < MAX_CALLOUTS, "a picture has room for {MAX_CALLOUTS} callouts");
                figure.options.callouts.push(Callout { target, text: name_of(world, target), offset: None });
            }
            Self::Adopt(options) => {
                let plain = PictureOptions {
                    legend: options.legend,
                    typeface: options.typeface,
                    ..PictureOptions::sized(options.size)
                };
                if options == plain {
                    return Ok(());
                }
                let marks: Vec<String> = options.marks.iter().map(|class| class.spelt_out()).collect();
                let (has_legend, marks) = (Some(options.legend), marks.join(", "));
                figure =
                    Figure { options, has_own_size: true, has_legend, has_selection: Some(true), marks, fit: None };
            }
        }
        let (before, now) = (&world.resource::<Figure>().options.callouts, &figure.options.callouts);
        if before != now {
            let label = if now.len() < before.len() { "deleting a callout" } else { "editing the callouts" };
            history::record(world, label, Change::Callouts(kept_callouts(world)));
        }
        world.insert_resource(figure);
        if opens_dialog { ShowDialog::Open(Dialog::Screenshot).run(world) } else { Ok(()) }
    }
}

fn name_of(world: &World, target: CalloutTarget) -> String {
    let (CalloutTarget::Object(id), Some(level)) = (target, world.level()) else { return "Here".to_owned() };
    let name = level.object(id).and_then(|object| world.names().of(level.game(), object));
    name.map_or_else(|| id.to_string(), str::to_owned)
}
