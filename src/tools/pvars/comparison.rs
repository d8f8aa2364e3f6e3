//! The blocks of a class's instances side by side, which is how one works out what a field means.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::base::id::{Kind, ObjectId};
use crate::base::limits;
use crate::base::table::Table;
use crate::tools::pvars::{Field, FieldType, PvarLayout};
use crate::tools::search::placements::Placement;

/// Instances times columns.
const MAX_CELLS: usize = 20_000_000;

/// The pvars of a class's instances, as columns.
pub struct PvarComparison {
    pub instances: Vec<Placement>,
    pub columns: Vec<Column>,
    /// For each length of block that the layout does not fit, why not.
    pub misfits: BTreeMap<usize, String>,
    /// The numbers of some columns, in order. Blocks that have the same fields share one list.
    column_lists: Vec<Vec<usize>>,
    list_of_instance: HashMap<InstanceKey, usize>,
}

/// A level, a mission and an object.
type InstanceKey = (u32, Option<u8>, ObjectId);

fn key_of(instance: &Placement) -> InstanceKey {
    (instance.level, instance.mission, instance.id)
}

/// One field or word of the instances that have it.
pub struct Column {
    pub field: Field,
    /// It differs between the instances that have it.
    pub varies: bool,
}

/// What `racview pvars --json` prints.
#[derive(Serialize)]
struct Report<'a> {
    instances: Vec<InstanceReport>,
    varying: Vec<&'a str>,
    misfits: Vec<String>,
}

#[derive(Serialize)]
struct InstanceReport {
    level: u32,
    mission: Option<u8>,
    kind: Kind,
    index: usize,
    fields: Map<String, Value>,
}

impl PvarComparison {
    /// Unnamed words are read as `words`, or else as what they look like over all instances.
    pub fn new(instances: Vec<Placement>, layout: &PvarLayout, words: Option<FieldType>) -> Result<Self> {
        let longest = instances.iter().map(|instance| instance.pvar.len()).max().unwrap_or(0);
        let width = longest.div_ceil(4) + layout.fields.len();
        limits::check("values of pvars", instances.len().saturating_mul(width), MAX_CELLS)?;
        let guess = |offset: usize| {
            let word = |instance: &Placement| Some(u32::from_le_bytes(*instance.pvar.get(offset..)?.first_chunk()?));
            words.unwrap_or_else(|| FieldType::guess(instances.iter().filter_map(word)))
        };
        let guesses: Vec<FieldType> = (0..longest).step_by(4).map(guess).collect();

        let (mut fields, mut key_lists, mut misfits) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
        let (mut list_of_form, mut list_of_instance) = (HashMap::new(), HashMap::new());
        for instance in instances.iter().filter(|instance| !instance.pvar.is_empty()) {
            let block = &instance.pvar;
            let list = *list_of_form.entry((block.len(), layout.presence_in(block))).or_insert_with(|| {
                misfits.extend(layout.misfit(block.len()).map(|why| (block.len(), why)));
                let mut keys = Vec::new();
                for field in layout.with_words(block, |offset| guesses[offset / 4]) {
                    let key = (field.offset, field.bits, field.name.clone(), field.count, field.field_type.to_string());
                    keys.push(key.clone());
                    fields.insert(key, field);
                }
                key_lists.push(keys);
                key_lists.len() - 1
            });
            list_of_instance.insert(key_of(instance), list);
        }
        let numbers: BTreeMap<_, usize> = fields.keys().zip(0..).collect();
        let mut column_lists: Vec<Vec<usize>> =
            key_lists.iter().map(|keys| keys.iter().map(|key| numbers[key]).collect()).collect();
        for list in &mut column_lists {
            list.sort_unstable();
        }
        let columns = fields.into_values().map(|field| Column { field, varies: false }).collect();
        let mut comparison = Self { instances, columns, misfits, column_lists, list_of_instance };
        for number in 0..comparison.columns.len() {
            comparison.columns[number].varies = comparison.varies(number);
        }
        Ok(comparison)
    }

    fn varies(&self, column: usize) -> bool {
        let field = &self.columns[column].field;
        let mut blocks = self.instances.iter().filter(|instance| self.has(instance, column)).map(|own| &own.pvar);
        let Some(first) = blocks.next() else { return false };
        let bytes = field.offset..field.end();
        blocks.any(|block| {
            block[bytes.clone()] != first[bytes.clone()]
                && (field.bits.is_none() || field.items(block) != field.items(first))
        })
    }

    /// Whether an instance's block has the column with this number.
    pub fn has(&self, instance: &Placement, column: usize) -> bool {
        self.columns_of(instance).binary_search(&column).is_ok()
    }

    fn columns_of(&self, instance: &Placement) -> &[usize] {
        self.list_of_instance.get(&key_of(instance)).map_or(&[], |&list| &self.column_lists[list])
    }

    /// One line for each length of block that the layout does not fit.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(&length, why): (&usize, &String)| {
            let count = self.instances.iter().filter(|instance| instance.pvar.len() == length).count();
            format!("the layout is not applied to {count} of the instances: {why}")
        };
        self.misfits.iter().map(warning).collect()
    }

    /// What `racview pvars --json` prints.
    pub fn json(&self) -> Value {
        let report = |instance: &Placement| {
            let fields = self.columns_of(instance).iter().map(|&number| &self.columns[number].field);
            InstanceReport {
                level: instance.level,
                mission: instance.mission,
                kind: instance.id.kind,
                index: instance.id.index,
                fields: fields.map(|field| (field.name.clone(), field.value(&instance.pvar))).collect(),
            }
        };
        let varying = self.columns.iter().filter(|column| column.varies);
        json!(Report {
            instances: self.instances.iter().map(report).collect(),
            varying: varying.map(|column| column.field.name.as_str()).collect(),
            misfits: self.warnings(),
        })
    }

    /// A row for each instance. A star marks the columns that vary.
    pub fn table(&self, only_varying: bool) -> Table {
        let shown: Vec<usize> =
            (0..self.columns.len()).filter(|&number| self.columns[number].varies || !only_varying).collect();
        let title = |&number: &usize| {
            let Column { field, varies } = &self.columns[number];
            format!("{}{}", field.name, if *varies { " *" } else { "" })
        };
        let cell = |instance: &Placement, number: usize| {
            let field = &self.columns[number].field;
            if !self.has(instance, number) {
                Value::Null
            } else if field.count == 1 && field.meanings.is_empty() {
                field.value(&instance.pvar)
            } else {
                field.text(&instance.pvar).into()
            }
        };
        let row = |instance: &Placement| {
            let mut cells = vec![json!(instance.level), json!(instance.mission), json!(instance.id)];
            cells.extend(shown.iter().map(|&number| cell(instance, number)));
            cells
        };
        let mut columns = Vec::from(["level", "mission", "object"].map(str::to_owned));
        columns.extend(shown.iter().map(title));
        Table { columns, rows: self.instances.iter().map(row).collect() }
    }
}
