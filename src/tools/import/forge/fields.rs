//! The fields of one entry in Forge's list, with its structs spread out and its `DisplayIf` rules.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::json::{self, Entry};
use super::types::Form;
use crate::base::limits::PastLimit;
use crate::tools::import::MAX_LAYOUT_WEIGHT;
use crate::tools::pvars::{Field, FieldType, MAX_FIELDS, Rule, Test, tidy_name};

/// Structs within structs. Forge's own list has two levels.
const MAX_DEPTH: usize = 8;
/// What looking at one definition is charged, so that arrays of labels end too.
const STEP_WEIGHT: usize = 16;

/// Collects the fields of one class.
#[derive(Default)]
pub struct FieldReader {
    pub fields: Vec<Field>,
    pub warnings: Vec<String>,
    /// The sum of [`Field::weight`], and of the work done for fields that were left out.
    pub weight: usize,
}

/// The struct, or the whole block, that some fields are in.
struct Place<'a> {
    definitions: &'a [Value],
    /// Such as `Targets[2].`.
    prefix: String,
    offset: usize,
    rules: Vec<Rule>,
    depth: usize,
}

impl FieldReader {
    /// A field that cannot be read costs only itself and a warning. Past a limit, the whole class is refused.
    pub fn read_all(&mut self, class: Entry) -> Result<()> {
        let definitions = class.list("Overlay")?;
        self.read_place(&Place { definitions, prefix: String::new(), offset: 0, rules: Vec::new(), depth: 0 })
    }

    fn spend(&mut self, weight: usize) -> Result<()> {
        self.weight = self.weight.saturating_add(weight);
        let why = || format!("it is past the limit of {MAX_FIELDS} fields or {} MiB", MAX_LAYOUT_WEIGHT >> 20);
        ensure!(self.weight <= MAX_LAYOUT_WEIGHT && self.fields.len() <= MAX_FIELDS, PastLimit(why()));
        Ok(())
    }

    fn warn(&mut self, warning: String) {
        // The items of an array all have the same faults.
        if self.warnings.len() < 10 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn read_place(&mut self, place: &Place) -> Result<()> {
        self.spend(STEP_WEIGHT * (1 + place.definitions.len()))?;
        for definition in place.definitions.iter().map(Entry) {
            match self.read_definition(definition, place) {
                Err(error) if error.is::<PastLimit>() => return Err(error),
                Err(error) => self.warn(format!("{:?} is left out: {error}", tidy_name(definition.text("Name")))),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn read_definition(&mut self, definition: Entry, place: &Place) -> Result<()> {
        let (own_name, data_type) = (tidy_name(definition.text("Name")), definition.text("DataType"));
        if form_of(definition).is_none() {
            let data_type = tidy_name(data_type);
            self.warn(format!("{own_name:?} has the unknown type {data_type:?}, and is read as a whole number"));
        }
        let form = form_of(definition).unwrap_or(Form::Integer(4));
        if form == Form::Nothing {
            return Ok(());
        }
        let name = format!("{}{own_name}", place.prefix);
        let offset = place.offset.saturating_add(definition.size("Offset")?.unwrap_or(0));
        let (count, stride) = (definition.size("Count")?.unwrap_or(1), self.size_of(definition, place.depth)?);
        let mut rules = place.rules.clone();
        for rule in definition.list("DisplayIf")? {
            self.spend(STEP_WEIGHT + place.definitions.len() + Entry(rule).list("Values")?.len())?;
            rules.push(read_rule(Entry(rule), place)?);
        }
        let item_name = |index: usize| if count > 1 { format!("{name}[{index}]") } else { name.clone() };
        let item_offset = |index: usize| offset.saturating_add(index.saturating_mul(stride));

        if form == Form::Struct {
            let definitions = definition.list("Fields")?;
            let rules_weight: usize = rules.iter().map(|rule| STEP_WEIGHT + rule.values.len()).sum();
            for index in 0..count {
                self.spend(rules_weight.saturating_mul(1 + definitions.len()))?;
                let (prefix, depth) = (format!("{}.", item_name(index)), place.depth + 1);
                self.read_place(&Place {
                    definitions,
                    prefix,
                    offset: item_offset(index),
                    rules: rules.clone(),
                    depth,
                })?;
            }
            return Ok(());
        }
        ensure!(!name.is_empty(), "it has no name");
        let value = Field { when: rules, ..value_of(definition, form, stride)? };
        self.spend(value.weight())?;
        if value.end() == stride {
            return self.push(Field {
                name: tidy_name(&name),
                offset,
                count: value.count.saturating_mul(count),
                ..value
            });
        }
        for index in 0..count {
            self.spend(value.weight())?;
            self.push(Field { name: tidy_name(&item_name(index)), offset: item_offset(index), ..value.clone() })?;
        }
        Ok(())
    }

    fn push(&mut self, field: Field) -> Result<()> {
        field.check()?;
        self.fields.push(field);
        self.spend(0)
    }

    /// The bytes from one item to the next. As in Forge, a struct reaches to the first item of its last field.
    fn size_of(&mut self, definition: Entry, depth: usize) -> Result<usize> {
        ensure!(depth <= MAX_DEPTH, "its structs are nested too deeply");
        let form = form_of(definition).unwrap_or(Form::Integer(4));
        match definition.size("DataSize")? {
            Some(size) => Ok(size),
            None if form == Form::Struct => {
                let mut end = 0;
                for inner in definition.list("Fields")?.iter().map(Entry) {
                    self.spend(STEP_WEIGHT)?;
                    end = end.max(inner.size("Offset")?.unwrap_or(0) + self.size_of(inner, depth + 1)?);
                }
                Ok(end)
            }
            None => Ok(form.usual_size()),
        }
    }
}

fn form_of(definition: Entry) -> Option<Form> {
    if definition.get("Fields").is_some() { Some(Form::Struct) } else { Form::of(definition.text("DataType")) }
}

/// One value of `size` bytes, with no name or place yet.
fn value_of(definition: Entry, form: Form, size: usize) -> Result<Field> {
    let options = definition.get("Options").and_then(Value::as_object).into_iter().flatten();
    let options: Vec<(&str, i64)> =
        options.filter_map(|(name, value)| Some((&**name, json::integer(value)?))).collect();
    let lowest = definition.get("Min").and_then(json::number);
    let can_be_negative = options.iter().any(|(_, value)| *value < 0) || lowest.is_some_and(|lowest| lowest < 0.0);
    let (field_type, count) = form.numbers(size, can_be_negative);
    let mut field = Field { help: definition.text("Tooltip").to_owned(), ..Field::new("", 0, field_type, count) };
    field.check()?;
    if count == 1 {
        field.add_meanings(options);
    }
    Ok(field)
}

/// A rule tests another field of the same struct.
fn read_rule(rule: Entry, place: &Place) -> Result<Rule> {
    let name = rule.text("Field");
    let tested = place.definitions.iter().map(Entry).find(|definition| definition.text("Name") == name);
    let tested = tested.with_context(|| format!("its DisplayIf names {name:?}, which is not beside it"))?;
    let form = form_of(tested).unwrap_or(Form::Integer(4));
    let size = tested.size("DataSize")?.unwrap_or(form.usual_size());
    let Field { field_type, count: 1, .. } = value_of(tested, form, size)? else {
        bail!("its DisplayIf names {name:?}, which is not one number");
    };

    let sign = rule.text("Op").to_lowercase();
    let mut test: Test = sign.parse().ok().with_context(|| format!("its DisplayIf has the unknown Op {sign:?}"))?;
    let texts =
        if sign == "in" { rule.list("Values")? } else { rule.get("Value").map_or(&[][..], std::slice::from_ref) };
    let values: Option<Vec<f64>> = texts.iter().map(json::number).collect();
    let mut values =
        values.filter(|values| !values.is_empty()).context("its DisplayIf has no number to compare with")?;
    let is_equality = matches!(test, Test::Equal | Test::NotEqual);
    if is_equality && field_type != FieldType::F32 {
        values = values.into_iter().map(|value| field_type.wrap(value as i64) as f64).collect();
    }
    // Any value but 0 is true.
    if is_equality && values == [1.0] && tested.text("DataType").eq_ignore_ascii_case("bool") {
        test = if test == Test::Equal { Test::NotEqual } else { Test::Equal };
        values = vec![0.0];
    }
    let offset = place.offset.saturating_add(tested.size("Offset")?.unwrap_or(0));
    Ok(Rule { offset, field_type, test, values })
}
