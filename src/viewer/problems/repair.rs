//! The open level with repaired or baked occlusion, which can be looked at before it is saved.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use bevy::prelude::*;

use crate::Source;
use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::platform::output::Replace;
use crate::tools::Done;
use crate::tools::repair::{Figures, SourceCopy, edit};
use crate::viewer::commands::{CancelJob, Edit, JobKind, LevelOpened, Notify, Open, OpenReason, send};
use crate::viewer::jobs::{StartJob, then, then_tell};
use crate::viewer::levels::loading::Opened;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Edits>().add_observer(carry_out).add_observer(
        |opened: On<LevelOpened>, mut edits: ResMut<Edits>, mut commands: Commands| {
            if opened.how != OpenReason::Variant {
                commands.trigger(CancelJob(JobKind::Edit));
                if edits.is_unsaved() {
                    commands.trigger(Notify::Warning(
                        "the occlusion that you had not saved is dropped with its level".to_owned(),
                    ));
                }
                edits.0 = None;
            }
        },
    );
}

#[derive(Resource, Default)]
pub struct Edits(Option<Edited>);

/// The level with repaired, baked or forced occlusion, which may not be saved yet.
#[derive(Clone)]
pub struct Edited {
    pub loaded: Arc<LevelCache>,
    /// Of the source's own level, however many edits follow one another.
    pub before: Figures,
    pub after: Figures,
    is_saved: bool,
}

impl Edits {
    pub fn get(&self) -> Option<&Edited> {
        self.0.as_ref()
    }

    pub fn is_unsaved(&self) -> bool {
        self.0.as_ref().is_some_and(|edited| !edited.is_saved)
    }
}

impl Edited {
    pub fn is_on_show(&self, opened: &Opened) -> bool {
        opened.loaded().is_some_and(|shown| Arc::ptr_eq(shown, &self.loaded))
    }

    /// Gives any warnings.
    pub fn save(&self, source: &Source, path: &Path, progress: &Progress) -> Result<Vec<String>> {
        // The prompt has asked about the named file, but not about those beside it.
        let mut copy = SourceCopy::create(source, path, Replace::Named)?;
        copy.replace_level(&self.loaded.level, progress)?;
        copy.finish(progress)
    }
}

fn carry_out(command: On<Edit>, mut edits: ResMut<Edits>, opened: Res<Opened>, mut commands: Commands) {
    let Some((open, original)) = opened.source().cloned().zip(opened.original().cloned()) else { return };
    match (command.event().clone(), edits.0.clone()) {
        (Edit::Run(..), _) if original.level.lumps.mission.is_some() => {
            commands.trigger(Notify::Error(
                "occlusion belongs to the level, not to a mission. Choose \"No mission\" first".to_owned(),
            ));
        }
        (Edit::Run(method, options), earlier) => {
            commands.start(JobKind::Edit, "Working on the occlusion", move |progress| {
                let result = edit(
                    &earlier.as_ref().map_or(&original, |earlier| &earlier.loaded).level,
                    &method,
                    options,
                    progress,
                )?;
                let before = earlier.map_or(result.before, |earlier| earlier.before);
                let edited = Edited {
                    loaded: Arc::new(LevelCache::new(result.level)),
                    before,
                    after: result.after,
                    is_saved: false,
                };
                then(move |world| {
                    world.resource_mut::<Edits>().0 = Some(edited);
                    result.warnings.into_iter().for_each(|warning| send(world, Notify::Warning(warning)));
                    send(world, Edit::ShowAfter(true));
                })
            })
        }
        (Edit::ShowAfter(is_after), Some(edited)) => commands.trigger(Open::Variant(is_after.then_some(edited.loaded))),
        (Edit::Discard, Some(_)) => {
            edits.0 = None;
            commands.trigger(Open::Variant(None));
        }
        (Edit::SaveCopy(path), Some(edited)) => commands.start(JobKind::Write, "Saving the copy", move |progress| {
            let warnings = edited.save(&open.source, &path, progress)?;
            let tell = then_tell(Done { message: format!("Saved {}", path.display()), warnings })?;
            then(move |world| {
                if let Some(own) =
                    world.resource_mut::<Edits>().0.as_mut().filter(|own| Arc::ptr_eq(&own.loaded, &edited.loaded))
                {
                    own.is_saved = true;
                }
                tell(world);
            })
        }),
        (_, None) => {}
    }
}
