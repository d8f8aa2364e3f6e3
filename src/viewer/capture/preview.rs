//! The preview of a figure. The level is drawn again only when it must be, so that typing and dragging are quick.

use egui::TextureHandle;

use super::Studio;
use crate::tools::picture::{PlacedCallout, Rendering};
use crate::view::saved::PictureOptions;
use crate::viewer::jobs::Jobs;
use crate::viewer::prelude::*;
use crate::viewer::ui::pictures::colour_image;

/// With this many pixels along its shorter side, text takes the same share of a preview as of any larger picture.
const SHORT_SIDE: f32 = 540.0;
const MAX_LONG_SIDE: f32 = 1400.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Preview>().add_systems(LevelOpened, |world: &mut World| {
        jobs::cancel(world, &[JobKind::Preview]);
        world.insert_resource(Preview::default());
    });
}

/// The latest preview.
#[derive(Resource, Default)]
pub struct Preview {
    /// What was last asked for.
    asked: Option<(View, PictureOptions)>,
    drawn: Option<Drawn>,
    pub shown: Option<Shown>,
    pub error: Option<String>,
}

/// The level with nothing written on it, and what that depends on.
#[derive(Clone)]
struct Drawn {
    view: View,
    options: PictureOptions,
    rendering: Rendering,
}

/// A finished preview.
pub struct Shown {
    pub texture: TextureHandle,
    /// The size of one half of a comparison, or else of all of it, in pixels.
    pub pane_size: Vec2,
    pub callouts: Vec<Option<PlacedCallout>>,
}

/// Only those options that the drawing of the level depends on.
fn for_drawing(options: &PictureOptions) -> PictureOptions {
    let PictureOptions { transparent, compare, inset, .. } = *options;
    PictureOptions { transparent, compare, inset, ..PictureOptions::sized(options.size) }
}

struct DrawPreview {
    studio: Studio,
    view: View,
    options: PictureOptions,
    earlier: Option<Drawn>,
}

struct Finished {
    drawn: Drawn,
    image: egui::ColorImage,
    callouts: Vec<Option<PlacedCallout>>,
}

impl Request for DrawPreview {
    /// A failure belongs in the dialog, not in a notice.
    type Reply = Result<Finished>;

    async fn run(self, progress: &Progress) -> Result<Self::Reply> {
        let (request, options) = (self.studio.picture(&self.view, &self.options), for_drawing(&self.options));
        let rendering = match self.earlier {
            Some(earlier) if earlier.view == self.view && earlier.options == options => Ok(earlier.rendering),
            _ => request.render(&*self.studio.renderer, progress).await,
        };
        Ok(rendering.map(|rendering| {
            let figure = request.finish(rendering.clone());
            let drawn = Drawn { view: self.view.clone(), options, rendering };
            Finished { drawn, image: colour_image(&figure.image), callouts: figure.callouts }
        }))
    }
}

struct WantPreview {
    context: egui::Context,
    view: View,
    options: PictureOptions,
}

impl Command for WantPreview {
    fn run(self, world: &mut World) -> Result<()> {
        let Self { context, view, options } = self;
        let studio = Studio::of(world)?;
        let mut preview = world.resource_mut::<Preview>();
        preview.asked = Some((view.clone(), options.clone()));
        let pane_size = Vec2::new(options.size[0] as f32, options.size[1] as f32);
        let request = DrawPreview { studio, view, options, earlier: preview.drawn.clone() };
        jobs::start(world, JobKind::Preview, "Drawing", request, move |world, finished| {
            let mut preview = world.resource_mut::<Preview>();
            preview.error = finished.as_ref().err().map(|error| format!("{error:#}"));
            if let Ok(Finished { drawn, image, callouts }) = finished {
                let texture = context.load_texture("preview", image, egui::TextureOptions::LINEAR);
                preview.drawn = Some(drawn);
                preview.shown = Some(Shown { texture, pane_size, callouts });
            }
            Ok(())
        });
        Ok(())
    }
}

/// Asks for a preview of a picture, unless that is the one that there is. Tells whether it is up to date.
pub fn request(ui: &Ui, viewer: &Viewer, view: &View, options: &PictureOptions) -> bool {
    let size = Vec2::new(options.size[0] as f32, options.size[1] as f32);
    let scale = (SHORT_SIDE / size.min_element()).min(MAX_LONG_SIDE / size.max_element()).min(1.0);
    let size = (size * scale).round().max(Vec2::ONE).as_uvec2().into();
    let options = PictureOptions { size, supersample: 1, trim: false, ..options.clone() };
    let is_free = viewer.resource::<Jobs>().is_clear_of(JobKind::Preview);
    let is_asked =
        viewer.resource::<Preview>().asked.as_ref().is_some_and(|asked| (&asked.0, &asked.1) == (view, &options));
    if is_free && !is_asked {
        viewer.send(WantPreview { context: ui.ctx().clone(), view: view.clone(), options });
    }
    is_free && is_asked
}
