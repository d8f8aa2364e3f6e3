//! The part of a declaration around one name, such as `*next`, `grid[4][4]` or `(*update)(int)`.

use super::super::syntax::{Member, Understood};
use super::types::{Specifiers, is_keyword};
use super::{Parser, looks_like_a_macro};

pub(super) enum Declarator {
    Data(Member),
    /// It has been passed, up to the end of its declaration.
    Function,
}

impl Parser<'_> {
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Understood<Declarator> {
        let first = self.cursor.token();
        let mut is_pointer = self.stars();
        // In `(*name[2])[3]` the inner lengths count pointers, and the outer ones describe what they point to.
        let is_bracketed = self.cursor.peek() == "(" && ["*", "&"].contains(&self.cursor.ahead(1));
        if is_bracketed {
            self.cursor.take();
            is_pointer = self.stars();
        }
        if self.cursor.peek() == "operator" {
            self.cursor.skip_declaration();
            return Ok(Declarator::Function);
        }
        if is_keyword(self.cursor.peek()) {
            return Err(self.cursor.unexpected());
        }
        let name = if self.cursor.token().is_word() { self.cursor.take() } else { "" };
        if self.cursor.peek() == "(" && !is_bracketed && !name.is_empty() && !specifiers.is_typedef {
            return self.function(name).map(|()| Declarator::Function);
        }
        let mut attributes = specifiers.attributes;
        self.attributes(&mut attributes)?;
        let count = self.array_lengths()?;
        if is_bracketed {
            self.cursor.expect(")")?;
            while ["(", "["].contains(&self.cursor.peek()) {
                self.cursor.skip_group();
            }
        }
        let bits = if self.cursor.eat(":") { Some(self.count()?) } else { None };
        self.attributes(&mut attributes)?;
        Ok(Declarator::Data(Member {
            name: name.to_owned(),
            line: first.line,
            item: if is_pointer { None } else { Some(specifiers.item.clone()) },
            count,
            bits,
            attributes,
            stated_offset: first.stated_offset.map(|offset| offset as usize),
        }))
    }

    /// Passes the signs of pointers and references, and tells whether there were any.
    fn stars(&mut self) -> bool {
        let mut is_pointer = false;
        while ["*", "&", "&&"].contains(&self.cursor.peek())
            || is_pointer && ["const", "volatile", "__restrict"].contains(&self.cursor.peek())
        {
            self.cursor.take();
            is_pointer = true;
        }
        is_pointer
    }

    fn count(&mut self) -> Understood<usize> {
        let count = self.constant()?;
        usize::try_from(count).map_err(|_| self.cursor.refuse(format!("{count} is not a length")))
    }

    fn array_lengths(&mut self) -> Understood<usize> {
        let mut count = 1_usize;
        while self.cursor.eat("[") {
            let length = if self.cursor.peek() == "]" { 0 } else { self.count()? };
            count = count.saturating_mul(length);
            self.cursor.expect("]")?;
        }
        Ok(count)
    }

    /// Passes a function from its parameters on. `char PAD(4);` looks like one, but is a macro that takes room.
    fn function(&mut self, name: &str) -> Understood<()> {
        if looks_like_a_macro(name) || self.cursor.ahead(1).starts_with(|letter: char| letter.is_ascii_digit()) {
            return Err(self.cursor.refuse(format!("`{name}` may be a macro")));
        }
        self.cursor.skip_group();
        while ["const", "volatile", "noexcept", "&", "=", "default", "delete"].contains(&self.cursor.peek()) {
            self.cursor.take();
        }
        if self.cursor.peek() == "{" {
            self.cursor.skip_group();
            return Ok(());
        }
        self.cursor.expect(";")
    }
}
