//! Questions about the whole source: where a class is, what its pvars hold, and whether it verifies.

pub mod placements;
pub mod pvars;
pub mod verify;

use serde::{Deserialize, Serialize};

use super::library::Library;
use super::prelude::*;
use super::shell::drawer::{Drawer, OpenDrawer, ShowDrawer};
use crate::base::table::Table;
use crate::disc::Source;
use crate::disc::errands::by_name;
use crate::tools::names::{ClassNames, ClassRef};
use crate::tools::pvars::comparison::PvarComparison;
use crate::tools::pvars::{FieldType, Layouts};
use crate::tools::search::placements::Found;
use crate::tools::search::{Search, compare_pvars};
use crate::view::ClassId;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Answers>().add_systems(LevelOpened, forget_other_source).add_systems(Update, rename_fields);
}

/// The results of searches and checks of the open source.
#[derive(Resource, Default)]
struct Answers {
    found: Option<Placements>,
    /// The question whose answer the drawer shows or waits for, and the library's revision when it was asked.
    pvar_question: Option<(PvarQuestion, u64)>,
    pvars: Option<PvarAnswer>,
    report: Option<Verified>,
}

pub struct Placements {
    found: Found,
    table: Table,
}

/// Whose pvars to put side by side.
#[derive(Clone, Copy, PartialEq)]
pub struct PvarQuestion {
    class: ClassId,
    is_whole_disc: bool,
    /// How to read the words that have no name. With `None` each one's type is guessed.
    words: Option<FieldType>,
}

struct PvarAnswer {
    comparison: PvarComparison,
    every_column: Table,
    varying_columns: Table,
}

/// Asks about the whole source.
pub enum SourceQuery {
    Find(Search),
    Pvars(PvarQuestion),
    Verify,
}

impl SourceQuery {
    /// Where one class is placed.
    pub fn find_class(class: ClassId) -> Self {
        Self::Find(Search { classes: vec![ClassRef::Number(class)], ..default() })
    }

    /// The pvars of a class's instances in the open level.
    pub fn compare_pvars(class: ClassId) -> Self {
        Self::Pvars(PvarQuestion { class, is_whole_disc: false, words: None })
    }
}

/// A class's number or part of its name, perhaps after its kind, and any conditions on its pvars.
pub fn parse_search(text: &str) -> Result<Search> {
    let mut search = Search::default();
    let mut class = Vec::new();
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let kind = word.strip_suffix('s').unwrap_or(word).parse::<Kind>().ok().filter(|kind| kind.is_scenery());
        if word.contains(['=', '<', '>']) {
            search.conditions.push(word.parse()?);
        } else if kind.is_some() && class.is_empty() {
            search.kind = kind;
        } else if !word.eq_ignore_ascii_case("class") {
            class.push(word);
        }
    }
    match class.join(" ").parse()? {
        ClassRef::Name { kind, name } => {
            search.name_part = Some(name);
            search.kind = kind.or(search.kind);
        }
        number => search.classes.push(number),
    }
    Ok(search)
}

/// The request for every placement that matches.
#[derive(Clone, Serialize, Deserialize)]
pub struct FindPlacements {
    #[serde(with = "by_name")]
    source: Arc<Source>,
    levels: Vec<u32>,
    search: Search,
    #[serde(with = "errand::stored")]
    names: Arc<ClassNames>,
    #[serde(with = "errand::stored")]
    layouts: Arc<Layouts>,
}

impl FindPlacements {
    /// In every level.
    fn new(world: &World, search: Search) -> Result<Self> {
        let (source, library) = (world.need_source()?.source.clone(), world.resource::<Library>());
        let levels = source.levels().iter().map(|level| level.number).collect();
        Ok(Self { source, levels, search, names: library.names().clone(), layouts: library.layouts().clone() })
    }
}

impl Errand for FindPlacements {
    type Reply = Found;

    fn perform(self, progress: &Progress) -> Result<Found> {
        self.search.run(&self.source, &self.levels, &self.names, &self.layouts, progress)
    }
}

impl Request for FindPlacements {
    type Reply = Placements;

    async fn run(self, progress: &Progress) -> Result<Placements> {
        // A name that no class has is an answer too, and the drawer gives it.
        let game = self.source.game();
        let is_named =
            |part: &String| self.names.all(game).any(|(.., name)| name.to_lowercase().contains(&part.to_lowercase()));
        let found = if self.search.name_part.as_ref().is_none_or(is_named) {
            errand::send(self.clone(), progress).await?
        } else {
            Found::default()
        };
        Ok(Placements { table: found.table(&self.source, &self.names).without_empty_columns(), found })
    }
}

/// The request for the pvars of some placements, side by side.
struct ComparePvars(FindPlacements, Option<FieldType>);

impl Request for ComparePvars {
    type Reply = PvarAnswer;

    async fn run(self, progress: &Progress) -> Result<PvarAnswer> {
        let Self(placements, words) = self;
        let found = errand::send(placements.clone(), progress).await?;
        let comparison = compare_pvars(placements.source.game(), found, &placements.layouts, words)?;
        let [every_column, varying_columns] = [false, true].map(|only| comparison.table(only).without_empty_columns());
        Ok(PvarAnswer { comparison, every_column, varying_columns })
    }
}

/// The request for a check of every level.
#[derive(Serialize, Deserialize)]
pub struct VerifySource(#[serde(with = "by_name")] Arc<Source>);

/// The report of that check, as it is shown.
#[derive(Serialize, Deserialize)]
pub struct Verified {
    conclusion: String,
    text: String,
}

impl Errand for VerifySource {
    type Reply = Verified;

    fn perform(self, progress: &Progress) -> Result<Verified> {
        let report = crate::tools::verify::verify(&self.0, None, progress)?;
        Ok(Verified { conclusion: report.conclusion().to_string(), text: report.to_string() })
    }
}

impl Command for SourceQuery {
    fn run(self, world: &mut World) -> Result<()> {
        match self {
            Self::Find(search) => {
                let request = FindPlacements::new(world, search)?;
                world.resource_mut::<Answers>().found = None;
                jobs::start(world, JobKind::Search, "Searching", request, |world, found| {
                    world.resource_mut::<Answers>().found = Some(found);
                    Ok(())
                });
                ShowDrawer(Some(Drawer::Found)).run(world)
            }
            Self::Pvars(question) => {
                let search =
                    Search { classes: vec![ClassRef::Number(question.class)], kind: question.class.kind, ..default() };
                let mut placements = FindPlacements::new(world, search)?;
                placements.levels.retain(|&level| question.is_whole_disc || Some(level) == world.view().level);
                let revision = world.resource::<Library>().revision();
                let mut answers = world.resource_mut::<Answers>();
                if answers.pvar_question.replace((question, revision)).is_none_or(|(last, _)| last != question) {
                    answers.pvars = None;
                }
                jobs::start(
                    world,
                    JobKind::Pvars,
                    "Reading pvars",
                    ComparePvars(placements, question.words),
                    |world, answer| {
                        world.resource_mut::<Answers>().pvars = Some(answer);
                        Ok(())
                    },
                );
                ShowDrawer(Some(Drawer::Pvars)).run(world)
            }
            Self::Verify => {
                let request = errand::request(VerifySource(world.need_source()?.source.clone()));
                jobs::start(world, JobKind::Verify, "Verifying", request, |world, report| {
                    world.resource_mut::<Answers>().report = Some(report);
                    Ok(())
                });
                Ok(())
            }
        }
    }
}

fn forget_other_source(world: &mut World) {
    let opened = world.resource::<Opened>();
    if opened.reason() == OpenReason::Variant || opened.is_same_source() {
        return;
    }
    jobs::cancel(world, &[JobKind::Search, JobKind::Pvars, JobKind::Verify]);
    world.insert_resource(Answers::default());
    world.resource_mut::<OpenDrawer>().contents.take_if(|contents| matches!(contents, Drawer::Found | Drawer::Pvars));
}

/// The table's columns follow the names that the user gives to fields.
fn rename_fields(world: &mut World) {
    if world.resource::<OpenDrawer>().contents == Some(Drawer::Pvars)
        && let Some((question, revision)) = world.resource::<Answers>().pvar_question
        && revision != world.resource::<Library>().revision()
    {
        send(world, SourceQuery::Pvars(question));
    }
}
