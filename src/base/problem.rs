//! What went wrong while reading a level, as values. Text is made from them last, and never read back.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::id::{Kind, LumpId, ObjectId};
use crate::base::limits::PastLimit;
use crate::base::phrases::interned;

/// With more than this many problems of one kind, the first stands for all.
const MAX_ALIKE: usize = 5;
/// A hostile level could have a different one for every object.
const MAX_LINES: usize = 500;

/// How much a problem matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[warn(missing_docs)]
pub enum Severity {
    /// Retail discs may well have it. Only reports list it, and [`Level::problems`](crate::level::Level::problems) does not.
    Note,
    /// The user is told when the level loads, but `verify` does not fail.
    Warning,
    /// No retail disc is known to have it, so `verify` fails.
    Error,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[warn(missing_docs)]
pub enum Fault {
    /// It could not be read, and is left out.
    Unreadable,
    /// It is past one of racview's limits, and is left out.
    PastLimit,
    /// It was read, but two things in it disagree.
    Inconsistent,
    /// It was read, but something that the picture needs is not there.
    Missing,
}

/// Where a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// A table or a block that a level has one of.
    Part(&'static str),
    Lump(LumpId),
    Object(ObjectId),
    Class {
        kind: Kind,
        number: Option<i32>,
    },
    Sequence {
        class: Option<i32>,
        number: usize,
    },
    Texture {
        table: &'static str,
        index: usize,
    },
    TextureTable(&'static str),
    Chunk(u8),
    Terrain {
        chunk: u8,
    },
    Collision {
        chunk: u8,
    },
    SkyShell(usize),
}

impl From<&'static str> for Subject {
    fn from(part: &'static str) -> Self {
        Self::Part(part)
    }
}

impl From<ObjectId> for Subject {
    fn from(id: ObjectId) -> Self {
        Self::Object(id)
    }
}

impl From<LumpId> for Subject {
    fn from(id: LumpId) -> Self {
        Self::Lump(id)
    }
}

impl Subject {
    /// The same for subjects that differ only in a number.
    fn family(self) -> Self {
        match self {
            Self::Object(id) => Self::Object(ObjectId::new(id.kind, 0)),
            Self::Class { kind, .. } => Self::Class { kind, number: None },
            Self::Sequence { .. } => Self::Sequence { class: None, number: 0 },
            Self::Texture { table, .. } => Self::Texture { table, index: 0 },
            Self::Lump(LumpId::Gadget(_)) => Self::Lump(LumpId::Gadget(0)),
            Self::SkyShell(_) => Self::SkyShell(0),
            other => other,
        }
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Part(part) => f.write_str(part),
            Self::Lump(id) => id.fmt(f),
            Self::Object(id) => id.fmt(f),
            Self::Class { kind, number: Some(number) } => write!(f, "{kind} class {number}"),
            Self::Class { kind, number: None } => write!(f, "{kind} class"),
            Self::Sequence { class, number } => {
                write!(f, "{}, sequence {number}", Self::Class { kind: Kind::Moby, number: class })
            }
            Self::Texture { table, index } => write!(f, "{table} texture {index}"),
            Self::TextureTable(table) => write!(f, "{table} textures"),
            Self::Chunk(chunk) => write!(f, "chunk {chunk}"),
            Self::Terrain { chunk } => write!(f, "terrain of chunk {chunk}"),
            Self::Collision { chunk } => write!(f, "collision of chunk {chunk}"),
            Self::SkyShell(index) => write!(f, "sky shell {index}"),
        }
    }
}

impl Serialize for Subject {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A subject that comes back from a worker is only its words.
impl<'a> Deserialize<'a> for Subject {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::Part(interned(&String::deserialize(deserializer)?)))
    }
}

/// A piece of a subject that can be left out by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Piece {
    #[strum(to_string = "ambient colours")]
    AmbientColours,
    Bangle,
    Bangles,
    Billboard,
    Collision,
    /// What its class's code draws or moves.
    Effect,
    #[strum(to_string = "global mesh")]
    GlobalMesh,
    #[strum(to_string = "hero collision")]
    HeroCollision,
    #[strum(to_string = "middle detail")]
    MiddleDetail,
    #[strum(to_string = "lowest detail")]
    LowestDetail,
    #[strum(to_string = "metal layer")]
    MetalLayer,
    Morphing,
    Pvar,
    Reflection,
    #[strum(to_string = "rest pose")]
    RestPose,
    Rooting,
    Shadow,
    Ship,
    Skeleton,
}

/// What is wrong with something. A decoder knows this much, and its caller knows the [`Subject`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Complaint {
    pub what: Fault,
    pub severity: Severity,
    pub piece: Option<Piece>,
    /// The cause, for a person to read.
    pub detail: String,
    pub expected: Option<u64>,
    pub found: Option<u64>,
}

impl Complaint {
    pub fn new(what: Fault, severity: Severity, detail: impl Into<String>) -> Self {
        Self { what, severity, piece: None, detail: detail.into(), expected: None, found: None }
    }

    /// The complaint about something that is left out because of this error.
    pub fn skipped(error: &anyhow::Error) -> Self {
        let what = if error.is::<PastLimit>() { Fault::PastLimit } else { Fault::Unreadable };
        Self::new(what, Severity::Error, format!("{error:#}"))
    }

    /// Adds the two numbers that disagree.
    pub fn with_counts(self, expected: usize, found: usize) -> Self {
        Self { expected: Some(expected as u64), found: Some(found as u64), ..self }
    }

    /// Says what the complaint is about, which makes it a problem.
    pub fn about(self, subject: impl Into<Subject>) -> Problem {
        Problem { subject: subject.into(), mission: None, complaint: self }
    }
}

/// One thing in a level that was skipped or looks wrong. It prints as one line, such as `tie:3 skipped: …`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[warn(missing_docs)]
pub struct Problem {
    pub(crate) mission: Option<u8>,
    #[serde(rename = "where")]
    pub(crate) subject: Subject,
    #[serde(flatten)]
    pub(crate) complaint: Complaint,
}

#[warn(missing_docs)]
impl Problem {
    pub(crate) fn skipped(subject: impl Into<Subject>, error: &anyhow::Error) -> Self {
        Complaint::skipped(error).about(subject)
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.complaint.severity
    }

    /// What kind of thing went wrong.
    pub fn fault(&self) -> Fault {
        self.complaint.what
    }

    /// What it is in, such as `tie:3`, `moby class 500` or `sky shell 1`.
    pub fn subject(&self) -> String {
        self.subject.to_string()
    }

    /// The cause, for a person to read.
    pub fn detail(&self) -> &str {
        &self.complaint.detail
    }

    /// Where two numbers disagree, the one that was expected.
    pub fn expected(&self) -> Option<u64> {
        self.complaint.expected
    }

    /// Where two numbers disagree, the one that was found.
    pub fn found(&self) -> Option<u64> {
        self.complaint.found
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Complaint { what, piece, detail, expected, found, .. } = &self.complaint;
        if let Some(mission) = self.mission {
            write!(f, "mission {mission}: ")?;
        }
        self.subject.fmt(f)?;
        if let Some(piece) = piece {
            write!(f, ": {piece}")?;
        }
        let outcome = if matches!(what, Fault::Unreadable | Fault::PastLimit) { " skipped" } else { "" };
        write!(f, "{outcome}: {detail}")?;
        if let (Some(expected), Some(found)) = (expected, found) {
            write!(f, " (expected {expected}, found {found})")?;
        }
        Ok(())
    }
}

/// The lines that a user is shown when a level loads.
pub fn warnings(problems: &[Problem]) -> Vec<String> {
    lines(problems.iter().filter(|problem| problem.severity() != Severity::Note))
}

/// The lines that [`warnings`] leaves out.
pub fn notes(problems: &[Problem]) -> Vec<String> {
    lines(problems.iter().filter(|problem| problem.severity() == Severity::Note))
}

/// A list that a person can read, whatever order the decoders ran in.
pub fn lines<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<String> {
    let mut families: BTreeMap<_, Vec<&Problem>> = BTreeMap::new();
    for problem in problems {
        let Complaint { what, piece, detail, .. } = &problem.complaint;
        families.entry((problem.subject.family(), what, piece, detail)).or_default().push(problem);
    }
    let mut lines = Vec::new();
    for mut alike in families.into_values() {
        alike.sort();
        if alike.len() > MAX_ALIKE {
            lines.push(format!("{} (and {} more like it)", alike[0], alike.len() - 1));
        } else {
            lines.extend(alike.iter().map(ToString::to_string));
        }
    }
    if lines.len() > MAX_LINES {
        let more = lines.len() - MAX_LINES;
        lines.truncate(MAX_LINES);
        lines.push(format!("and {more} more problems"));
    }
    lines
}
