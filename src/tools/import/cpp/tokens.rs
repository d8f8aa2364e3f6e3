//! Splits a header into names, numbers and signs.

const TWO_LETTER_SIGNS: [&str; 9] = ["::", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];
/// Longer names are split, which makes their declaration unreadable.
const MAX_NAME_LENGTH: usize = 255;

/// A name, a number, a quoted text or a sign.
#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Counted from 1.
    pub line: u32,
    pub starts_line: bool,
    /// No space or comment stands before it.
    pub touches_previous: bool,
    /// From a comment such as `/* 0x1c */` before it.
    pub stated_offset: Option<u32>,
    /// The line of a directive or macro that may change or remove it, and whose effect cannot be told.
    pub doubt: Option<u32>,
    /// The greatest alignment that `#pragma pack` allows here.
    pub pack: Option<u8>,
}

impl Token<'_> {
    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|letter: char| is_part_of_word(letter) && !letter.is_ascii_digit())
    }
}

fn is_part_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Joins each line that ends in a backslash to the next. Later lines keep their numbers.
pub fn join_continued_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut line_ends = 0;
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        line_ends += 1;
        match line.trim_end().strip_suffix('\\') {
            Some(start) => joined += start,
            None => {
                joined += line;
                joined += &"\n".repeat(std::mem::take(&mut line_ends));
            }
        }
    }
    joined
}

/// The tokens of a text whose lines all end in `\n`.
pub struct Tokens<'a> {
    rest: &'a str,
    line: u32,
    is_at_start: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, is_at_start: true }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.matches('\n').count() as u32;
        taken
    }

    fn length_of_line(&self) -> usize {
        self.rest.find('\n').unwrap_or(self.rest.len())
    }

    fn length_of_token(&self, first: char) -> usize {
        let run = |belongs: fn(char) -> bool| {
            self.rest.chars().take(MAX_NAME_LENGTH).take_while(|&letter| belongs(letter)).map(char::len_utf8).sum()
        };
        match first {
            '0'..='9' => run(|letter| is_part_of_word(letter) || ".'".contains(letter)),
            '"' | '\'' => length_of_quoted(self.rest, first),
            _ if is_part_of_word(first) => run(is_part_of_word),
            _ if TWO_LETTER_SIGNS.iter().any(|sign| self.rest.starts_with(sign)) => 2,
            _ => first.len_utf8(),
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let mut token =
            Token { starts_line: std::mem::take(&mut self.is_at_start), touches_previous: true, ..Token::default() };
        loop {
            let first = self.rest.chars().next()?;
            if first == '\n' {
                // A comment at the end of a line speaks of that line, and often gives a value.
                if !token.starts_line {
                    token.stated_offset = None;
                }
                token.starts_line = true;
                self.take(1);
            } else if first.is_whitespace() {
                self.take(first.len_utf8());
            } else if self.rest.starts_with("//") {
                self.take(self.length_of_line());
                // Likewise for an offset that stands before a member which is commented out.
                token.stated_offset = None;
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let inside = comment.split("*/").next().unwrap_or(comment);
                token.stated_offset = offset_in(inside).or(token.stated_offset);
                self.take((inside.len() + 4).min(self.rest.len()));
            } else {
                token.line = self.line;
                token.text = self.take(self.length_of_token(first));
                return Some(token);
            }
            token.touches_previous = false;
        }
    }
}

/// An unmatched quotation mark reaches to the end of its line.
fn length_of_quoted(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\n' => return at,
            '\\' => _ = letters.next(),
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// Such as `0x1c` or `+0x1C`. Debuggers add a bit or a size after `:` or `|`.
fn offset_in(comment: &str) -> Option<u32> {
    let number = comment.split([':', '|']).next()?.trim().trim_start_matches('+');
    let digits = number.strip_prefix("0x").or_else(|| number.strip_prefix("0X"))?;
    u32::from_str_radix(digits, 16).ok()
}
