//! One level's work, as it is kept in a file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{LevelKey, Unsaved};
use crate::base::phrases::short_list;
use crate::platform::store::{self, Read, Stored};
use crate::tools::route::Route;
use crate::view::rules::identity::Identity;
use crate::viewer::capture::figure::KeptCallout;
use crate::viewer::prelude::*;
use crate::viewer::problems::KeptRepair;

/// What the user has done in one level. Objects are kept by what and where they are, so it outlasts a rebuild.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// `None` for a path that is not UTF-8. Its work comes back all the same, but the start page cannot offer it.
    pub source: Option<PathBuf>,
    pub level: u32,
    pub level_name: String,
    pub hidden: Vec<Identity>,
    pub isolated: Vec<Identity>,
    pub tape: Vec<Vec3>,
    pub callouts: Vec<KeptCallout>,
    pub route: Route,
    pub is_route_saved: bool,
    pub dismissed: BTreeSet<String>,
    pub repair: Option<KeptRepair>,
}

impl Stored for Work {
    const FILE: &'static str = "work.json";
    const VERSION: u32 = 1;
    /// The longest route and a repair that moves all of a level's core, with room to spare.
    const MAX_BYTES: u64 = 192 << 20;

    fn decode(text: &str) -> Result<Read<Self>> {
        store::decode_leniently(text)
    }

    fn encode(&self, old: Option<&str>) -> Result<String> {
        store::encode_changes(self, old)
    }
}

impl Work {
    /// What is in no file of the user's, if anything.
    pub(super) fn unsaved(&self) -> Option<Unsaved> {
        let mut parts = Vec::new();
        if self.repair.is_some() {
            parts.push("a repair".to_owned());
        }
        if !self.route.keys.is_empty() && !self.is_route_saved {
            parts.push("a route".to_owned());
        }
        if self.tape.len() > 1 {
            parts.push("a measurement".to_owned());
        }
        for (objects, noun) in [(&self.hidden, "hidden object"), (&self.isolated, "isolated object")] {
            if !objects.is_empty() {
                parts.push(count(objects.len(), noun));
            }
        }
        if parts.is_empty() {
            return None;
        }
        let key = LevelKey { source: self.source.clone()?, level: self.level };
        Some(Unsaved { key, level_name: self.level_name.clone(), summary: short_list(&parts) })
    }
}
