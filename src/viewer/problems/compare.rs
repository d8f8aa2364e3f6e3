//! The open level beside the same level of another source, which counts as the older.

use super::list;
use crate::disc::errands::OpenFile;
use crate::tools::diff::{self, How, LevelDiff};
use crate::view::rules::Mark;
use crate::view::rules::outlines::Pen;
use crate::viewer::levels::{OpenSource, show_variant};
use crate::viewer::prelude::*;
use crate::viewer::settings::RightTab;
use crate::viewer::shell::layout::ShowPanel;
use crate::viewer::viewport::extras::Additions;

/// Of the outlines that stand for objects with no mesh, and for those that the level on show lacks.
const MAX_OUTLINES: usize = 1500;

/// The comparison that is going on.
#[derive(Resource, Default)]
pub struct Comparison(Option<Arc<Compared>>);

/// An older level, and how the open one differs from it.
pub struct Compared {
    pub path: PathBuf,
    pub old: Arc<LevelCache>,
    pub diff: LevelDiff,
    /// The source that was open.
    new_path: PathBuf,
    old_levels: Vec<u32>,
    marks_in_new: Additions,
    marks_in_old: Additions,
}

impl Comparison {
    /// `None` while nothing is compared.
    pub fn get(&self) -> Option<&Compared> {
        self.0.as_deref()
    }
}

impl Compared {
    /// Whether the older level has taken the place of the source's own.
    pub fn is_old_on_show(&self, world: &World) -> bool {
        world.loaded().is_some_and(|shown| Arc::ptr_eq(shown, &self.old))
    }

    pub(super) fn draw(&self, world: &World, added: &mut Additions) {
        let own = if self.is_old_on_show(world) { &self.marks_in_old } else { &self.marks_in_new };
        added.marks.extend(&own.marks);
        added.lines.extend(&own.lines);
    }
}

/// The tint of a kind of change.
pub(super) fn mark_of(how: How) -> Mark {
    match how {
        How::Added => Mark::Added,
        How::Removed => Mark::Removed,
        How::Changed => Mark::Changed,
    }
}

/// Tints for the objects of one level, and outlines for those that only the other has.
fn marks(diff: &LevelDiff, shown: &Level, other: &Level, is_old: bool) -> Additions {
    let [(own, own_mark), (foreign, foreign_mark)] = match is_old {
        true => [(&diff.removed, Mark::Removed), (&diff.added, Mark::Added)],
        false => [(&diff.added, Mark::Added), (&diff.removed, Mark::Removed)],
    };
    let mut marked: Vec<(ObjectId, Mark)> = own.iter().map(|listed| (listed.id(), own_mark)).collect();
    for changed in &diff.changed {
        marked
            .push((ObjectId::new(changed.kind, if is_old { changed.old_index } else { changed.index }), Mark::Changed));
    }
    let (mut made, mut outlines) = (Additions::default(), 0);
    for (id, mark) in marked {
        let Some(ordinal) = shown.ordinal_of(id) else { continue };
        made.marks.insert(ordinal, mark);
        if shown.objects[ordinal].triangles == 0 && outlines < MAX_OUTLINES {
            Pen::bold(&mut made.lines, mark.colour()).object(shown, &shown.objects[ordinal]);
            outlines += 1;
        }
    }
    for object in foreign.iter().filter_map(|listed| other.object(listed.id())).take(MAX_OUTLINES) {
        Pen::bold(&mut made.lines, foreign_mark.colour()).object(other, object);
    }
    made
}

/// The request for the differences from the level of another file.
struct CompareLevels {
    path: PathBuf,
    open: Arc<OpenSource>,
    new: Arc<LevelCache>,
}

impl Request for CompareLevels {
    type Reply = Compared;

    async fn run(self, progress: &Progress) -> Result<Compared> {
        let source = errand::send(OpenFile { path: self.path.clone(), hints: self.open.hints }, progress).await?.0;
        let new = &*self.new.level;
        diff::check_games(&source, &self.open.source)?;
        let number = if let [only] = source.levels() { only.number } else { new.number() };
        let old = Arc::new(LevelCache::new(source.fetch(number, new.lumps.mission, progress).await?));
        let diff = LevelDiff::new(&old.level, new);
        Ok(Compared {
            path: self.path,
            new_path: self.open.path.clone(),
            old_levels: source.levels().iter().map(|level| level.number).collect(),
            marks_in_new: marks(&diff, new, &old.level, false),
            marks_in_old: marks(&diff, &old.level, new, true),
            old,
            diff,
        })
    }
}

/// Starts, flips or ends a comparison.
pub enum Compare {
    With(PathBuf),
    ShowOld(bool),
    Stop,
}

impl Command for Compare {
    fn run(self, world: &mut World) -> Result<()> {
        match (self, world.resource::<Comparison>().0.clone()) {
            (Self::With(path), _) => {
                let new = world.original().cloned().context("open a disc or a level first")?;
                let request = CompareLevels { path, open: world.need_source()?, new };
                jobs::start(world, JobKind::Compare, "Comparing", request, |world, compared| {
                    Self::Stop.run(world)?;
                    world.resource_mut::<Comparison>().0 = Some(Arc::new(compared));
                    list::rebuild(world);
                    send(world, Notify::Success);
                    ShowPanel::RightTab(RightTab::Problems).run(world)
                });
            }
            (Self::ShowOld(is_old), Some(compared)) => show_variant(world, is_old.then(|| compared.old.clone())),
            (Self::Stop, Some(compared)) => {
                world.resource_mut::<Comparison>().0 = None;
                if compared.is_old_on_show(world) {
                    show_variant(world, None);
                }
                list::rebuild(world);
            }
            (_, None) => {}
        }
        Ok(())
    }
}

/// The comparison goes on in another level of the same source, if the older has that level too.
pub(super) fn follow_level(world: &mut World) {
    jobs::cancel(world, &[JobKind::Compare]);
    let Some(compared) = world.resource_mut::<Comparison>().0.take() else { return };
    let is_same_file = world.source().is_some_and(|open| open.path == compared.new_path);
    let has_level = world.view().level.is_some_and(|level| compared.old_levels.contains(&level));
    if world.resource::<Opened>().reason() == OpenReason::Reloaded || (is_same_file && has_level) {
        send(world, Compare::With(compared.path.clone()));
    }
}
