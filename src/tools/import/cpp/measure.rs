//! Looks up the types that a struct uses, and gives each member its place.

use std::collections::HashMap;
use std::rc::Rc;

use super::MAX_DEPTH;
use super::placer::Placer;
use super::shape::{Content, Shape};
use super::syntax::{Declaration, Definition, Enum, Header, Member, Record, Refusal, TypeName, Understood, full_names};
use crate::tools::import::MAX_LAYOUT_WEIGHT;
use crate::tools::pvars::{Field, FieldType, MAX_BYTES, MAX_FIELDS};

/// Declarations of one name that are compared with each other.
const MAX_NAMESAKES: usize = 16;

/// One of the headers that are read together.
pub struct SourceFile {
    pub header: Header,
    /// It serves all games, so its types give way to those of a game's own headers.
    pub is_common: bool,
}

/// The number of a header, and of a declaration in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    file: usize,
    index: usize,
}

/// Which headers a name is looked for in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Among {
    File(usize),
    GameFiles,
    CommonFiles,
}

type Measured = Understood<Rc<Shape>>;

/// Lays out the types of headers that use each other's types without including each other, as Wrench's do.
pub struct Measurer<'a> {
    files: &'a [SourceFile],
    places: HashMap<(Among, String), Vec<Place>>,
    measured: HashMap<Place, Measured>,
    /// What each name that has been looked up stands for.
    found: HashMap<(Among, String), Measured>,
    depth: usize,
}

impl<'a> Measurer<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut places: HashMap<_, Vec<Place>> = HashMap::new();
        for (file, source) in files.iter().enumerate() {
            let group = if source.is_common { Among::CommonFiles } else { Among::GameFiles };
            for (index, Declaration { scope, name, .. }) in source.header.declarations.iter().enumerate() {
                for among in [Among::File(file), group] {
                    places.entry((among, format!("{scope}{name}"))).or_default().push(Place { file, index });
                }
            }
        }
        Self { files, places, measured: HashMap::new(), found: HashMap::new(), depth: 0 }
    }

    /// The fields of the declaration with this index in this header.
    pub fn fields(&mut self, file: usize, index: usize) -> Understood<Vec<Field>> {
        let shape = self.declared(Place { file, index })?;
        let mut fields = Vec::new();
        shape.list_fields("", 0, None, &mut fields);
        fields.retain(|field| !field.name.is_empty());
        Ok(fields)
    }

    fn declared(&mut self, place: Place) -> Measured {
        if let Some(known) = self.measured.get(&place) {
            return known.clone();
        }
        let declaration = &self.files[place.file].header.declarations[place.index];
        let refusal = |why: &str| Refusal { file: Some(place.file), ..Refusal::new(declaration.line, why) };
        if self.depth >= MAX_DEPTH {
            return Err(refusal("its types are nested too deeply"));
        }
        self.measured.insert(place, Err(refusal("a type contains itself")));
        self.depth += 1;
        let measured = self.define(declaration, place.file).and_then(|shape| match past_limit(&shape) {
            Some(why) => Err(refusal(&why)),
            None => Ok(shape),
        });
        self.depth -= 1;
        let measured = measured.map_err(|refusal| Refusal { file: refusal.file.or(Some(place.file)), ..refusal });
        self.measured.insert(place, measured.clone());
        measured
    }

    fn define(&mut self, declaration: &Declaration, file: usize) -> Measured {
        let Declaration { name, line, .. } = declaration;
        match declaration.definition.as_ref().map_err(Refusal::clone)? {
            Definition::Record(record) => self.record(record, declaration.is_nested, file).map(Rc::new),
            Definition::Enum { base, values } => {
                let base = base.as_ref().map(|base| self.named(base, file)).transpose()?;
                enumeration(base.as_deref(), values).map(Rc::new)
            }
            Definition::Alias(member) => {
                let shape = self.member(member, file)?;
                if Shape::of_sized_name(name).is_some_and(|usual| usual.size != shape.size) {
                    return Err(Refusal::new(
                        *line,
                        format!("`{name}` would have {} bytes on the console", shape.size),
                    ));
                }
                let is_word = [FieldType::I32, FieldType::U32].map(Shape::number).contains(&shape);
                Ok(match (member.attributes.alignment, Shape::of_link(name)) {
                    (Some(alignment), _) => Rc::new(Shape { alignment, ..Shape::array(shape, 1) }),
                    (None, Some(link)) if is_word => Rc::new(link),
                    _ => shape,
                })
            }
        }
    }

    /// The type that a name stands for where it is used.
    fn named(&mut self, used: &TypeName, file: usize) -> Measured {
        if let Some(shape) = Shape::of_keywords(&used.name) {
            return Ok(Rc::new(shape));
        }
        for full_name in full_names(&used.scope, &used.name) {
            for among in [Among::File(file), Among::GameFiles, Among::CommonFiles] {
                let key = (among, full_name.clone());
                if let Some(found) = self.found.get(&key) {
                    return found.clone();
                }
                if let Some(places) = self.places.get(&key) {
                    let places: Vec<Place> = places.iter().take(MAX_NAMESAKES + 1).copied().collect();
                    let found = self.one_of(&places);
                    self.found.insert(key, found.clone());
                    return found;
                }
            }
        }
        let name = used.name.trim_start_matches("::");
        let shape = Shape::of_sized_name(name).or_else(|| Shape::of_wrench_name(name));
        shape.map(Rc::new).ok_or_else(|| Refusal::new(used.line, format!("the type `{name}` is not declared")))
    }

    /// The type that several declarations of one name agree on.
    fn one_of(&mut self, places: &[Place]) -> Measured {
        let first = self.declared(places[0])?;
        for (number, &place) in places.iter().enumerate().skip(1) {
            if self.declared(place)? != first || number == MAX_NAMESAKES {
                let Declaration { name, line, .. } = &self.files[place.file].header.declarations[place.index];
                let why = format!("`{name}` is declared more than once");
                return Err(Refusal { file: Some(place.file), ..Refusal::new(*line, why) });
            }
        }
        Ok(first)
    }

    fn member(&mut self, member: &Member, file: usize) -> Measured {
        let item = match &member.item {
            Some(item) => self.named(item, file)?,
            None => Rc::new(Shape::number(FieldType::Pointer)),
        };
        if member.count == 1 {
            return Ok(item);
        }
        if !item.size.is_multiple_of(item.alignment) {
            return Err(Refusal::new(member.line, "an array's items are aligned to more than their size"));
        }
        let array = Shape::array(item, member.count);
        past_limit(&array).map_or(Ok(Rc::new(array)), |why| Err(Refusal::new(member.line, why)))
    }

    fn record(&mut self, record: &Record, is_nested: bool, file: usize) -> Understood<Shape> {
        let mut placer = Placer::new(record, is_nested);
        if let Some(base) = &record.base {
            placer.add_base(self.named(base, file)?, base.line)?;
        }
        for member in &record.members {
            placer.add(member, self.member(member, file)?)?;
        }
        Ok(placer.finish())
    }
}

fn past_limit(shape: &Shape) -> Option<String> {
    if shape.size > MAX_BYTES {
        Some(format!("it is past the limit of {MAX_BYTES} bytes"))
    } else if shape.field_count > MAX_FIELDS {
        Some(format!("it is past the limit of {MAX_FIELDS} fields"))
    } else if shape.weight > MAX_LAYOUT_WEIGHT {
        Some(format!("its fields and their enums are past the limit of {} MiB", MAX_LAYOUT_WEIGHT >> 20))
    } else if shape.depth > MAX_DEPTH {
        Some("its types are nested too deeply".to_owned())
    } else {
        None
    }
}

fn enumeration(base: Option<&Shape>, values: &Enum) -> Understood<Shape> {
    let known = || values.values.iter().filter_map(|own| Some((own.name.as_str(), *own.value.as_ref().ok()?)));
    let (mut field, alignment) = match base {
        Some(Shape { content: Content::Value(field), alignment, .. }) => (field.clone(), *alignment),
        Some(_) => return Err(Refusal::new(values.line, "an enum's base is not a plain number")),
        None if known().all(|(_, value)| i32::try_from(value).is_ok()) => (Field::new("", 0, FieldType::I32, 1), 4),
        None if known().all(|(_, value)| u32::try_from(value).is_ok()) => (Field::new("", 0, FieldType::U32, 1), 4),
        None => return Err(Refusal::new(values.line, "an enum's values do not fit in 32 bits")),
    };
    if field.count == 1 {
        field.add_meanings(known());
    }
    Ok(Shape::of_field(field, alignment))
}
