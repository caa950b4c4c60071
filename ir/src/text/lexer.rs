//! Splits text into tokens. A line break ends a statement, except inside brackets or after a comma.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Loc, Place};

/// How much of a line an error quotes on each side of its place, in characters.
const EXCERPT_REACH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword, a type, a label or a number.
    Word(&'a str),
    /// What follows `%` or `@`, or a string, as written: with its quotes, if any.
    Local(&'a str),
    Symbol(&'a str),
    Quoted(&'a str),
    Punctuation(u8),
    Arrow,
    EndOfLine,
    EndOfFile,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position {
    offset: usize,
    line: u32,
}

impl Position {
    pub fn loc(self) -> Loc {
        Loc(self.line)
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    file: &'a str,
    pub token: Token<'a>,
    /// Where `token` starts.
    pub position: Position,
    next: Position,
    open_brackets: usize,
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$') || !c.is_ascii() && !c.is_whitespace() && c != '\u{fffd}'
}

impl<'a> Lexer<'a> {
    /// Starts as if after the end of a line.
    pub fn new(text: &'a str, file: &'a str) -> Lexer<'a> {
        let start = Position { offset: 0, line: 1 };
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Lexer { text, file, token: Token::EndOfLine, position: start, next: start, open_brackets: 0 }
    }

    pub fn error_at(&self, kind: ErrorKind, at: Position, message: impl Into<String>) -> Error {
        let (before, after) = self.text.split_at(at.offset);
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = before.chars().count();
        let after = after.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(EXCERPT_REACH);
        let excerpt = before.chars().skip(column.saturating_sub(EXCERPT_REACH)).chain(after);
        let excerpt: String = excerpt.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let place = Place { file: self.file.to_owned(), line: at.line, column: column as u32 + 1 };
        Error::new(kind, at.loc(), message).at(place, &excerpt)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(ErrorKind::Syntax, self.position, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        self.error(match self.token {
            Token::EndOfLine => format!("expected {what} before the end of the line"),
            Token::EndOfFile => format!("expected {what} before the end of the file"),
            _ => format!("expected {what}, not `{:.40}`", &self.text[self.position.offset..self.next.offset]),
        })
    }

    pub fn advance(&mut self) -> Result<(), Error> {
        let continued = self.open_brackets > 0 || matches!(self.token, Token::Punctuation(b',') | Token::EndOfLine);
        loop {
            self.position = self.next;
            let rest = &self.text[self.next.offset..];
            let run = |from: usize, accept: fn(char) -> bool| {
                rest[from..].find(|c| !accept(c)).map_or(rest.len(), |end| from + end)
            };
            let (token, length) = match rest.chars().next() {
                None => (Some(Token::EndOfFile), 0),
                Some('\n' | '\r') => {
                    self.next.line += 1;
                    ((!continued).then_some(Token::EndOfLine), if rest.starts_with("\r\n") { 2 } else { 1 })
                }
                Some(';') => (None, run(0, |c| !matches!(c, '\n' | '\r'))),
                Some(c) if c.is_whitespace() => (None, c.len_utf8()),
                Some('"') => {
                    let length = self.quoted_length(rest)?;
                    (Some(Token::Quoted(&rest[..length])), length)
                }
                Some(sigil @ ('%' | '@')) => {
                    let length = if rest[1..].starts_with('"') {
                        1 + self.quoted_length(&rest[1..])?
                    } else {
                        run(1, is_name_char)
                    };
                    if length == 1 {
                        return Err(self.error(format!("expected a name after `{sigil}`")));
                    }
                    let name = &rest[1..length];
                    (Some(if sigil == '%' { Token::Local(name) } else { Token::Symbol(name) }), length)
                }
                Some('-') if rest.starts_with("->") => (Some(Token::Arrow), 2),
                Some(c @ ('(' | ')' | '[' | ']' | '{' | '}' | ',' | ':' | '=')) => {
                    self.open_brackets += usize::from(matches!(c, '(' | '['));
                    self.open_brackets = self.open_brackets.saturating_sub(matches!(c, ')' | ']').into());
                    (Some(Token::Punctuation(c as u8)), 1)
                }
                Some(c) => match run(0, |c| is_name_char(c) || c == '-' || c == '+') {
                    0 => return Err(self.error(format!("unexpected {c:?}"))),
                    length => (Some(Token::Word(&rest[..length])), length),
                },
            };
            self.next.offset += length;
            if let Some(token) = token {
                self.token = token;
                return Ok(());
            }
        }
    }

    /// The length of the string that `rest` starts with, whose escapes it checks.
    fn quoted_length(&self, rest: &str) -> Result<usize, Error> {
        let mut length = 1;
        loop {
            length += match rest.as_bytes()[length..] {
                [b'"', ..] => return Ok(length + 1),
                [] | [b'\n' | b'\r', ..] => return Err(self.error("this string does not end on its line")),
                [b'\\', b'\\' | b'"' | b'n' | b't', ..] => 2,
                [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 3,
                [b'\\', ..] => return Err(self.error(r#"a backslash takes two hex digits, or one of \ " n t"#)),
                // U+FFFD, which stands for bytes whose value is lost.
                [0xef, 0xbf, 0xbd, ..] => {
                    return Err(self.error(r"write bytes that are not UTF-8 as escapes, such as \ff"));
                }
                _ => 1,
            };
        }
    }

    pub fn peek(&self) -> Result<Token<'a>, Error> {
        let mut ahead = self.clone();
        ahead.advance()?;
        Ok(ahead.token)
    }

    pub fn at(&self, punctuation: u8) -> bool {
        self.token == Token::Punctuation(punctuation)
    }

    pub fn eat(&mut self, token: Token<'_>) -> Result<bool, Error> {
        if self.token == token { self.advance().map(|()| true) } else { Ok(false) }
    }

    pub fn eat_punctuation(&mut self, punctuation: u8) -> Result<bool, Error> {
        self.eat(Token::Punctuation(punctuation))
    }

    pub fn expect(&mut self, punctuation: u8) -> Result<(), Error> {
        if self.eat_punctuation(punctuation)? {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", punctuation as char)))
        }
    }

    /// Takes a word that `read` makes sense of.
    pub fn word<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T, Error> {
        let found = if let Token::Word(word) = self.token { read(word) } else { None };
        let found = found.ok_or_else(|| self.expected(what))?;
        self.advance()?;
        Ok(found)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T, Error> {
        self.word("a whole number in range", |word| word.parse().ok())
    }

    pub fn string(&mut self) -> Result<String, Error> {
        let Token::Quoted(written) = self.token else { return Err(self.expected("a string")) };
        self.take_name(written).map(Cow::into_owned)
    }

    /// Steps past the token that holds `written`, and gives the text that it stands for.
    pub fn take_name(&mut self, written: &'a str) -> Result<Cow<'a, str>, Error> {
        let name = match written.starts_with('"') {
            true => String::from_utf8(unescape(written)).map_err(|_| self.error("this text is not UTF-8"))?.into(),
            false => written.into(),
        };
        self.advance()?;
        Ok(name)
    }

    /// Reads items, with commas between them, up to and including `close`.
    pub fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        while !self.eat_punctuation(close)? {
            item(self)?;
            if !self.at(close) && !self.eat_punctuation(b',')? {
                return Err(self.expected(&format!("`,` or `{}`", close as char)));
            }
        }
        Ok(())
    }

    pub fn at_end_of_statement(&self) -> bool {
        matches!(self.token, Token::EndOfLine | Token::EndOfFile | Token::Punctuation(b'}'))
    }

    pub fn end_statement(&mut self) -> Result<(), Error> {
        if !self.at_end_of_statement() {
            return Err(self.expected("the end of the line"));
        }
        self.eat(Token::EndOfLine).map(drop)
    }
}

/// The bytes of a string that the lexer has accepted.
pub(super) fn unescape(written: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut rest = &written.as_bytes()[1..written.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'\\' | b'"'), ..] => (byte, 2),
            [b'\\', high, low, ..] => (digit(high) << 4 | digit(low), 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
