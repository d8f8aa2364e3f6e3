//! Works out whole numbers that are written as expressions, such as `4 * COUNT + 1`.

use super::MAX_DEPTH;
use super::cursor::Cursor;
use super::syntax::{Refusal, Understood};

/// From those that bind least to those that bind most.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Gives the value of a named constant.
type Names<'a> = &'a dyn Fn(&str) -> Option<i64>;

/// Reads an expression, and stops before the first token that cannot continue it.
pub fn evaluate(cursor: &mut Cursor, names: Names) -> Understood<i64> {
    let start = cursor.at;
    let value = expression(cursor, names, 0, 0)?;
    Refusal::if_in_doubt(&cursor.tokens[start..cursor.at])?;
    Ok(value)
}

/// A literal in any base, with any suffix. A leading zero makes it octal.
pub fn number(text: &str) -> Option<i64> {
    let text = text.to_ascii_lowercase().replace('\'', "");
    let text = text.trim_end_matches(['u', 'l']);
    let (digits, base) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'b', ..] => (&text[2..], 2),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    i64::from_str_radix(digits, base).ok()
}

fn expression(cursor: &mut Cursor, names: Names, lowest_rank: usize, depth: usize) -> Understood<i64> {
    let mut value = operand(cursor, names, depth)?;
    while let Some(rank) = (lowest_rank..OPERATORS.len()).find(|&rank| OPERATORS[rank].contains(&cursor.peek())) {
        let operator = cursor.take();
        let right = expression(cursor, names, rank + 1, depth)?;
        value = apply(operator, value, right)
            .ok_or_else(|| cursor.refuse(format!("{value} {operator} {right} cannot be worked out")))?;
    }
    Ok(value)
}

fn operand(cursor: &mut Cursor, names: Names, depth: usize) -> Understood<i64> {
    if depth > MAX_DEPTH {
        return Err(cursor.refuse("an expression is nested too deeply"));
    }
    if cursor.token().is_word() || cursor.peek() == "::" {
        let line = cursor.token().line;
        return match cursor.path()?.as_str() {
            "true" => Ok(1),
            "false" => Ok(0),
            name => names(name).ok_or_else(|| Refusal::new(line, format!("the value of `{name}` is not known"))),
        };
    }
    let unexpected = cursor.unexpected();
    match cursor.take() {
        "(" => {
            let value = expression(cursor, names, 0, depth + 1)?;
            cursor.expect(")")?;
            Ok(value)
        }
        "+" => operand(cursor, names, depth + 1),
        "-" => Ok(operand(cursor, names, depth + 1)?.wrapping_neg()),
        "~" => Ok(!operand(cursor, names, depth + 1)?),
        "!" => Ok((operand(cursor, names, depth + 1)? == 0).into()),
        literal => number(literal).ok_or(unexpected),
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    // Types are not tracked, and what these do to a negative number depends on its type.
    if ["<", ">", "<=", ">=", ">>", "/", "%"].contains(&operator) && (left < 0 || right < 0) {
        return None;
    }
    match operator {
        "||" => Some((left != 0 || right != 0).into()),
        "&&" => Some((left != 0 && right != 0).into()),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "<<" => left.checked_mul(2_i64.checked_pow(right.try_into().ok()?)?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}
