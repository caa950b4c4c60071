//! The words, numbers and punctuation of one line of assembly.

use std::ops::RangeInclusive;

/// Why a line is not an instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {message}")]
pub struct ParseError {
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
}

pub(super) enum Number<'a> {
    /// Wide enough for 64 bits of either sign.
    Integer(i128),
    /// Unconverted, with its sign.
    Float(&'a str),
}

/// A position in a line, which never rests on white space.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    line: &'a str,
    rest: &'a str,
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Lexer<'a> {
    pub fn new(line: &'a str) -> Lexer<'a> {
        let end = [";", "//"].iter().filter_map(|comment| line.find(comment)).min().unwrap_or(line.len());
        let line = &line[..end];
        Lexer { line, rest: line.trim_start_matches('\u{feff}').trim_start() }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    pub fn error(&self, message: String) -> ParseError {
        ParseError { column: self.line[..self.line.len() - self.rest.len()].chars().count() + 1, message }
    }

    pub fn expected(&self, what: &str) -> ParseError {
        let found: String = self.rest.chars().take_while(|c| !c.is_whitespace()).take(32).collect();
        self.error(if found.is_empty() {
            format!("expected {what}")
        } else {
            format!("expected {what}, found {found:?}")
        })
    }

    /// Whether the instruction, or this half of a pair, has ended.
    pub fn at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with("::")
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest.starts_with(text);
        if is_next {
            self.advance(text.len());
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<(), ParseError> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("{text:?}"))) }
    }

    pub fn peek_word(&self) -> Option<&'a str> {
        let word = &self.rest[..self.rest.find(|c| !is_word_part(c)).unwrap_or(self.rest.len())];
        word.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(word)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == Some(word) && self.eat(word)
    }

    /// Reads one of `words`, and returns its position among them.
    pub fn one_of(&mut self, words: &[&str]) -> Result<usize, ParseError> {
        words.iter().position(|word| self.eat_word(word)).ok_or_else(|| {
            let words: Vec<_> = words.iter().copied().filter(|word| !word.is_empty()).collect();
            self.expected(&format!("one of {}", words.join(", ")))
        })
    }

    /// Reads one of the words in `table`, and returns what it stands for.
    pub fn keyword<T: Copy, const N: usize>(&mut self, table: &[(&str, T); N]) -> Result<T, ParseError> {
        self.one_of(&table.map(|(word, _)| word)).map(|position| table[position].1)
    }

    pub fn in_parentheses<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T, ParseError>,
    ) -> Result<T, ParseError> {
        self.expect("(")?;
        let value = inner(self)?;
        self.expect(")").map(|()| value)
    }

    pub fn at_number(&self) -> bool {
        self.rest.strip_prefix('-').unwrap_or(self.rest).starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn number(&mut self) -> Result<Number<'a>, ParseError> {
        if !self.at_number() {
            return Err(self.expected("a number"));
        }
        let sign = usize::from(self.rest.starts_with('-'));
        let digits = &self.rest[sign..];
        let (radix, prefix) = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, 2),
            [b'0', b'b' | b'B', ..] => (2, 2),
            [b'0', b'0'..=b'9', ..] => (8, 1),
            _ => (10, 0),
        };
        let is_exponent_sign =
            |at: usize, c| radix == 10 && matches!(c, '+' | '-') && digits[..at].ends_with(['e', 'E']);
        let end = digits.char_indices().find(|&(at, c)| !(is_word_part(c) || c == '.' || is_exponent_sign(at, c)));
        let len = end.map_or(digits.len(), |(at, _)| at);
        let number = match u64::from_str_radix(&digits[prefix..len], radix) {
            Ok(value) => Number::Integer(if sign == 1 { -i128::from(value) } else { value.into() }),
            Err(_) if radix == 10 && digits[..len].contains(['.', 'e', 'E']) => Number::Float(&self.rest[..sign + len]),
            Err(_) => return Err(self.expected("a number of at most 64 bits")),
        };
        self.advance(sign + len);
        Ok(number)
    }

    pub fn integer(&mut self, range: RangeInclusive<i64>) -> Result<i64, ParseError> {
        let start = *self;
        match self.number()? {
            Number::Integer(value) if i64::try_from(value).is_ok_and(|value| range.contains(&value)) => {
                Ok(value as i64)
            }
            _ => Err(start.expected(&format!("an integer from {} to {}", range.start(), range.end()))),
        }
    }

    /// Reads `[a,b,...]`, at most `count` values of `bits` bits each, and packs them from the lowest bits up.
    pub fn packed_list(&mut self, count: u32, bits: u32) -> Result<u32, ParseError> {
        self.expect("[")?;
        let mut packed = 0;
        for i in 0..count {
            packed |= (self.integer(0..=(1 << bits) - 1)? as u32) << (i * bits);
            if i + 1 == count || bits == 1 && self.rest.starts_with(']') {
                break;
            }
            self.expect(",")?;
        }
        self.expect("]").map(|()| packed)
    }
}
