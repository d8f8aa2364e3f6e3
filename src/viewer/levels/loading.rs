//! The jobs that read a level and make it ready for the stage.

use super::OpenSource;
use crate::disc::errands::OpenFile;
use crate::disc::{Hints, Source};
use crate::platform::jobs::pause;
use crate::stage::ShowLevel;
use crate::tools::names::ClassNames;
use crate::tools::picture::request::ViewRequest;
use crate::tools::repair::patch::fingerprint;
use crate::view::saved::SavedView;
use crate::viewer::prelude::*;
use crate::viewer::problems::find_flaws;

/// The request for a level and a view of it.
pub struct LoadLevel {
    pub origin: Origin,
    /// The user's own, without those that come with a source.
    pub names: Arc<ClassNames>,
    pub aspect: f32,
}

/// How much of the work has been done already.
pub enum Origin {
    /// `saved` is used if it fits what the file turns out to be, and otherwise `fresh`.
    File {
        path: PathBuf,
        hints: Hints,
        saved: Option<Box<SavedView>>,
        fresh: Box<View>,
    },
    Source(Arc<OpenSource>, Box<ViewRequest>),
    Decoded(Arc<OpenSource>, Arc<LevelCache>, Box<View>),
}

/// The reply to [`LoadLevel`].
pub struct LoadedLevel {
    pub source: Arc<OpenSource>,
    pub for_the_stage: ShowLevel,
    pub view: View,
    pub fingerprint: u32,
}

impl Request for LoadLevel {
    type Reply = LoadedLevel;

    async fn run(self, progress: &Progress) -> Result<LoadedLevel> {
        let (source, loaded, mut request) = match self.origin {
            Origin::File { path, hints, saved, fresh } => {
                let source = errand::send(OpenFile { path: path.clone(), hints }, progress).await?.0;
                let open = OpenSource::new(source, &path, hints);
                let saved = match saved {
                    Some(saved) if fits(&saved, &open) => *saved,
                    _ => SavedView { view: *fresh, ..default() },
                };
                let request = ViewRequest::new(&open.source, &saved, None, default())?;
                (open.clone(), decode(&open.source, &request.view, progress).await?, request)
            }
            Origin::Source(open, request) => {
                (open.clone(), decode(&open.source, &request.view, progress).await?, *request)
            }
            Origin::Decoded(open, loaded, view) => (open, loaded, ViewRequest::from(*view)),
        };
        progress.advance(0)?;
        request.view.forget_what_is_missing(&loaded.level);
        let view = request.resolve(&loaded, &self.names.for_source(&source.source), &source.built_in, self.aspect)?;
        let fingerprint = fingerprint(&loaded.level.lumps);
        let for_the_stage = Stage { loaded, needs_flaws: view.layers.has(Layer::CollisionFlaws) }.run(progress).await?;
        Ok(LoadedLevel { source, for_the_stage, view, fingerprint })
    }
}

fn fits(saved: &SavedView, open: &OpenSource) -> bool {
    saved.fits(&open.id) && open.source.levels().iter().any(|level| Some(level.number) == saved.view.level)
}

async fn decode(source: &Arc<Source>, view: &View, progress: &Progress) -> Result<Arc<LevelCache>> {
    let levels = source.levels();
    let first = levels.iter().find(|level| level.unavailable.is_none()).unwrap_or(&levels[0]).number;
    Ok(Arc::new(LevelCache::new(source.fetch(view.level.unwrap_or(first), view.mission, progress).await?)))
}

/// The request for a decoded level's meshes and images.
pub struct Stage {
    pub loaded: Arc<LevelCache>,
    /// Whether its first picture shows the collision's flaws.
    pub needs_flaws: bool,
}

impl Request for Stage {
    type Reply = ShowLevel;

    async fn run(self, progress: &Progress) -> Result<ShowLevel> {
        if self.needs_flaws {
            find_flaws(&self.loaded, progress).await?;
        }
        pause().await;
        Ok(ShowLevel::of(self.loaded))
    }
}
