//! The full picture of a level that is too large to draw in a frame. It is drawn in the background once the camera rests.

use bevy::prelude::{UVec2, With};
use bevy_egui::{EguiContext, PrimaryEguiContext};

use super::display::Display;
use crate::gpu::BackgroundRenderer;
use crate::stage::SceneExtras;
use crate::tools::picture::{OffscreenRenderer, RenderRequest};
use crate::view::rules::Extras;
use crate::viewer::jobs::Jobs;
use crate::viewer::prelude::*;
use crate::viewer::ui::pictures::colour_image;
use crate::viewer::viewport::{Graphics, Viewport};

/// Small tiles let it stop soon when the camera moves again.
const TILE_SIDE: u32 = 192;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Still>().add_systems(Update, keep_up);
}

#[derive(Resource, Default)]
pub(super) struct Still {
    subject: Option<Subject>,
    texture: Option<egui::TextureHandle>,
}

/// All that the picture depends on.
#[derive(PartialEq)]
struct Subject {
    serial: u64,
    view: View,
    extras: Extras,
    size: UVec2,
}

impl Still {
    pub fn is_begun(&self) -> bool {
        self.subject.is_some()
    }

    pub fn texture(&self) -> Option<egui::TextureId> {
        self.texture.as_ref().map(egui::TextureHandle::id)
    }
}

struct DrawStill {
    loaded: Arc<LevelCache>,
    picture: RenderRequest,
    renderer: Arc<BackgroundRenderer>,
}

impl Request for DrawStill {
    type Reply = egui::ColorImage;

    async fn run(self, progress: &Progress) -> Result<egui::ColorImage> {
        Ok(colour_image(&self.renderer.take(&self.loaded, self.picture, progress).await?))
    }
}

pub(super) fn keep_up(world: &mut World) {
    let (extras, viewport) = (&world.resource::<SceneExtras>().0, *world.resource::<Viewport>());
    let wanted = extras.draft.map(|_| Subject {
        serial: world.resource::<Opened>().serial(),
        view: world.view().clone(),
        extras: Extras { draft: None, ..extras.clone() },
        size: viewport.pixels(),
    });
    let still = world.resource::<Still>();
    if still.subject == wanted {
        return;
    }
    if still.is_begun() {
        jobs::cancel(world, &[JobKind::Still]);
        world.insert_resource(Still::default());
        return world.resource_mut::<Display>().note_move();
    }
    let (Some(subject), Some(loaded)) = (wanted, world.loaded().cloned()) else { return };
    if world.resource::<Display>().is_moving() || !world.resource::<Jobs>().is_clear_of(JobKind::Still) {
        return;
    }
    let plain = RenderRequest::new(subject.view.clone(), &viewport.as_picture());
    let picture = RenderRequest { extras: subject.extras.clone(), largest_tile: TILE_SIDE, ..plain };
    let request = DrawStill { loaded, picture, renderer: world.resource::<Graphics>().renderer.clone() };
    world.resource_mut::<Still>().subject = Some(subject);
    jobs::start(world, JobKind::Still, "Drawing", request, |world, image| {
        let context =
            world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>().single_mut(world)?.get_mut().clone();
        world.resource_mut::<Still>().texture =
            Some(context.load_texture("still", image, egui::TextureOptions::LINEAR));
        Ok(())
    });
}
