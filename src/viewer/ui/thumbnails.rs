//! Small pictures of the level for the panels, drawn one at a time in the background.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;

use crate::tools::picture::Request;
use crate::viewer::commands::{CancelJob, JobKind, LevelOpened, WantThumbnail};
use crate::viewer::jobs::{Jobs, StartJob, then};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;
use crate::viewer::viewport::size::Graphics;

/// Past this many pixels they are all let go, and those in sight are drawn again.
const MAX_PIXELS: usize = 16 << 20;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Thumbnails>().add_observer(draw).add_observer(
        |_: On<LevelOpened>, mut thumbnails: ResMut<Thumbnails>, mut commands: Commands| {
            thumbnails.0.clear();
            commands.trigger(CancelJob(JobKind::Thumbnail));
        },
    );
}

/// One that could not be drawn is `None`, and is not tried again.
#[derive(Resource, Default)]
pub struct Thumbnails(HashMap<u64, Option<Arc<egui::ColorImage>>>);

impl Thumbnails {
    pub fn get(&self, key: u64) -> Option<&Option<Arc<egui::ColorImage>>> {
        self.0.get(&key)
    }
}

fn draw(
    command: On<WantThumbnail>,
    jobs: Res<Jobs>,
    opened: Res<Opened>,
    library: Res<Library>,
    graphics: Res<Graphics>,
    mut commands: Commands,
) {
    // A panel asks again in the frame after this one is done.
    let Some(loaded) = opened.loaded().cloned().filter(|_| jobs.is_clear_of(JobKind::Thumbnail)) else { return };
    let (WantThumbnail { key, view, options }, names, renderer) =
        (command.event().clone(), library.names().clone(), graphics.renderer.clone());
    commands.start(JobKind::Thumbnail, "Drawing", move |progress| {
        let image =
            view.check().and_then(|()| Request::new(&loaded, &view, &options, &names).take(&*renderer, progress)).ok();
        let image = image.map(|image| {
            Arc::new(egui::ColorImage::from_rgba_unmultiplied(
                [image.width() as usize, image.height() as usize],
                &image,
            ))
        });
        then(move |world| {
            let made = &mut world.resource_mut::<Thumbnails>().0;
            if made.values().flatten().map(|image| image.pixels.len()).sum::<usize>() > MAX_PIXELS {
                made.clear();
            }
            made.insert(key, image);
        })
    });
}
