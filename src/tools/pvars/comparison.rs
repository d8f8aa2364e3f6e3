//! The blocks of a class's instances side by side, which is how one works out what a field means.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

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
    /// For each length of block, the columns that it has.
    columns_by_length: BTreeMap<usize, Vec<usize>>,
}

/// One field or word of every instance.
pub struct Column {
    pub field: Field,
    /// It differs between the instances that have it.
    pub varies: bool,
}

impl PvarComparison {
    /// Unnamed words are read as `words`, or else as what they look like over all instances.
    pub fn new(instances: Vec<Placement>, layout: &PvarLayout, words: Option<FieldType>) -> Result<Self> {
        let longest = instances.iter().map(|instance| instance.pvar.len()).max().unwrap_or(0);
        limits::check("words of pvars", instances.len() * longest.div_ceil(4), MAX_CELLS)?;
        let guess = |offset: usize| {
            let all = instances
                .iter()
                .filter_map(|instance| Some(u32::from_le_bytes(*instance.pvar.get(offset..)?.first_chunk()?)));
            words.unwrap_or_else(|| FieldType::guess(all))
        };
        let guesses: Vec<FieldType> = (0..longest).step_by(4).map(guess).collect();

        let (mut by_length, mut fields, mut misfits) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for length in instances.iter().map(|instance| instance.pvar.len()).filter(|&length| length > 0) {
            by_length.entry(length).or_insert_with(|| {
                misfits.extend(layout.misfit(length).map(|why| (length, why)));
                let own = layout.with_words(length, |offset| guesses[offset / 4]);
                let keys: Vec<_> = own.iter().map(|field| (field.offset, field.name.clone(), field.count)).collect();
                fields.extend(keys.iter().cloned().zip(own));
                keys
            });
        }
        let numbers: BTreeMap<_, usize> = fields.keys().zip(0..).collect();
        let columns_by_length =
            by_length.iter().map(|(&length, keys)| (length, keys.iter().map(|key| numbers[key]).collect())).collect();
        let column = |field: Field| {
            let mut values = instances.iter().filter_map(|instance| instance.pvar.get(field.offset..field.end()));
            let first = values.next();
            Column { varies: values.any(|value| Some(value) != first), field }
        };
        let columns = fields.into_values().map(column).collect();
        Ok(Self { instances, columns, misfits, columns_by_length })
    }

    /// Whether an instance's block has the column with this number.
    pub fn has(&self, instance: &Placement, column: usize) -> bool {
        self.columns_by_length.get(&instance.pvar.len()).is_some_and(|own| own.contains(&column))
    }

    fn own_columns(&self, instance: &Placement) -> impl Iterator<Item = (usize, &Field)> {
        let own = self.columns_by_length.get(&instance.pvar.len()).into_iter().flatten();
        own.map(|&number| (number, &self.columns[number].field))
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |(&length, why): (&usize, &String)| {
            let count = self.instances.iter().filter(|instance| instance.pvar.len() == length).count();
            format!("the layout is not applied to {count} of the instances: {why}")
        };
        self.misfits.iter().map(warning).collect()
    }

    /// As `racview pvars --json` prints it.
    pub fn json(&self) -> Value {
        let instance = |instance: &Placement| {
            let fields: Value = self
                .own_columns(instance)
                .map(|(_, field)| (field.name.clone(), field.value(&instance.pvar)))
                .collect();
            json!({ "level": instance.level, "mission": instance.mission, "kind": instance.id.kind, "index": instance.id.index, "fields": fields })
        };
        let varying: Vec<&str> =
            self.columns.iter().filter(|column| column.varies).map(|column| column.field.name.as_str()).collect();
        json!({ "instances": self.instances.iter().map(instance).collect::<Value>(), "varying": varying, "misfits": self.warnings() })
    }

    /// A star marks the columns that vary.
    pub fn table(&self, only_varying: bool) -> Table {
        let shown: Vec<usize> =
            (0..self.columns.len()).filter(|&number| self.columns[number].varies || !only_varying).collect();
        let title = |&number: &usize| {
            format!("{}{}", self.columns[number].field.name, if self.columns[number].varies { " *" } else { "" })
        };
        let row = |instance: &Placement| {
            let mut cells = vec![Value::Null; self.columns.len()];
            for (number, field) in self.own_columns(instance) {
                let is_plain = field.count == 1 && field.meanings.is_empty();
                cells[number] = if is_plain { field.value(&instance.pvar) } else { field.text(&instance.pvar).into() };
            }
            [json!(instance.level), json!(instance.mission), json!(instance.id)]
                .into_iter()
                .chain(shown.iter().map(|&number| cells[number].take()))
                .collect()
        };
        let columns =
            ["level", "mission", "object"].map(str::to_owned).into_iter().chain(shown.iter().map(title)).collect();
        Table { columns, rows: self.instances.iter().map(row).collect() }
    }
}
