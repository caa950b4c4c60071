//! Tokens, taken from the text as the parser asks for them.
//!
//! Between calls the cursor rests on the first byte of a token, or at the end. It only ever steps over ASCII or up to
//! an ASCII delimiter, so it is always on a character boundary.

use std::fmt;
use std::hash::{Hash, Hasher};

use memchr::{memchr, memchr_iter, memchr2, memchr3, memmem};
use wavelift_ir::{Error, ErrorKind, Loc, Place};

use super::Result;

/// A place to come back to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pub at: usize,
    pub line: u32,
}

/// What follows `%` or `@`. Escapes are left as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name<'t> {
    Number(u32),
    Text(&'t str),
}

/// One write, where the derived form takes three.
impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Name::Number(number) => state.write_u32(*number),
            Name::Text(text) => state.write(text.as_bytes()),
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => shorten(text).fmt(f),
        }
    }
}

const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

const EXCERPT_BYTES: usize = 200;

/// As much of `text` as belongs in a message.
pub(super) fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(EXCERPT_BYTES)]
}

/// Replaces `\\` and `\XX` by the bytes that they stand for.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    let digit = |byte: u8| char::from(byte).to_digit(16);
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => digit(high).zip(digit(low)).map_or((b'\\', 1), |(h, l)| ((h * 16 + l) as u8, 3)),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

pub(super) struct Cursor<'t> {
    text: &'t str,
    file: &'t str,
    at: usize,
    line: u32,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, file: &'t str) -> Cursor<'t> {
        let mut cursor = Cursor { text, file, at: 0, line: 1 };
        cursor.advance(0);
        cursor
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { at: self.at, line: self.line }
    }

    #[inline]
    pub fn at(&self) -> usize {
        self.at
    }

    #[inline]
    pub fn seek(&mut self, mark: Mark) {
        (self.at, self.line) = (mark.at, mark.line);
    }

    pub fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    pub fn starts_line(&self) -> bool {
        self.text[..self.at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
    }

    pub fn since(&self, start: usize) -> &'t str {
        &self.text[start..self.at]
    }

    /// 0 past the end.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.byte(self.at + ahead)
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Steps over `bytes` bytes, and any space after them.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        let mut at = self.at + bytes;
        at += usize::from(self.byte(at) == b' ');
        self.at = at;
        let next = self.byte(at);
        if next <= b' ' || next == b';' || next == b'/' {
            self.skip_space();
        }
    }

    fn skip_space(&mut self) {
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => (self.at, self.line) = (self.at + 1, self.line + 1),
                b';' => self.at = self.line_end(self.at),
                b'/' if self.peek_at(1) == b'*' => self.jump(self.comment_end(self.at)),
                _ => return,
            }
        }
    }

    fn line_end(&self, from: usize) -> usize {
        memchr2(b'\n', b'\r', &self.text.as_bytes()[from..]).map_or(self.text.len(), |length| from + length)
    }

    fn comment_end(&self, from: usize) -> usize {
        memmem::find(&self.text.as_bytes()[from + 2..], b"*/").map_or(self.text.len(), |length| from + length + 4)
    }

    fn jump(&mut self, to: usize) {
        self.line += memchr_iter(b'\n', &self.text.as_bytes()[self.at..to]).count() as u32;
        self.at = to;
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(format_args!("`{}`", char::from(byte)))) }
    }

    #[inline]
    fn word_end(&self, at: usize) -> usize {
        let rest = &self.text.as_bytes()[at..];
        at + rest.iter().position(|&byte| !IN_WORD[usize::from(byte)]).unwrap_or(rest.len())
    }

    /// Empty if no word is next.
    #[inline]
    pub fn peek_word(&self) -> &'t str {
        &self.text[self.at..self.word_end(self.at)]
    }

    #[inline]
    pub fn word(&mut self) -> &'t str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline]
    pub fn is_word(&self, word: &str) -> bool {
        self.text.as_bytes()[self.at..].starts_with(word.as_bytes()) && !IN_WORD[usize::from(self.peek_at(word.len()))]
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.is_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("`{word}`"))) }
    }

    /// Takes the next word if `lookup` knows it.
    #[inline]
    pub fn eat_known<T>(&mut self, lookup: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        lookup(word).inspect(|_| self.advance(word.len()))
    }

    /// Takes a comma that leads to another operand, and leaves one that leads to metadata.
    #[inline]
    pub fn eat_operand_comma(&mut self) -> bool {
        let mark = self.mark();
        let found = self.eat(b',') && self.peek() != b'!';
        if !found {
            self.seek(mark);
        }
        found
    }

    /// The digits at `start`, if they fit, and where they end.
    #[inline]
    fn digits(&self, start: usize) -> (Option<u64>, usize) {
        let (mut at, mut number) = (start, 0u64);
        while let digit @ b'0'..=b'9' = self.byte(at) {
            number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            at += 1;
        }
        ((1..20).contains(&(at - start)).then_some(number), at)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let (Some(number), end) = self.digits(self.at) else { return Err(self.expected("a number")) };
        self.advance(end - self.at);
        Ok(number)
    }

    /// A word in which `+` may also stand, as in `1.0e+3`.
    pub fn literal(&mut self) -> &'t str {
        let mut end = self.word_end(self.at);
        while self.byte(end) == b'+' {
            end = self.word_end(end + 1);
        }
        let literal = &self.text[self.at..end];
        self.advance(literal.len());
        literal
    }

    fn string_end(&self, open: usize) -> Result<usize> {
        let length = memchr(b'"', &self.text.as_bytes()[open + 1..]);
        let unclosed = || self.error_at(open, ErrorKind::Syntax, "this string has no end".into());
        Ok(open + 2 + length.ok_or_else(unclosed)?)
    }

    /// What stands between quotes, with its escapes.
    pub fn string(&mut self) -> Result<&'t str> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let (start, end) = (self.at, self.string_end(self.at)?);
        self.jump(end);
        self.advance(0);
        Ok(&self.text[start + 1..end - 1])
    }

    /// A name after `sigil`.
    #[inline]
    pub fn name(&mut self, sigil: u8) -> Result<Name<'t>> {
        if self.peek() != sigil {
            return Err(self.expected(format_args!("a name that starts with `{}`", char::from(sigil))));
        }
        self.at += 1;
        self.bare_name()
    }

    #[inline(always)]
    pub fn bare_name(&mut self) -> Result<Name<'t>> {
        if self.peek().is_ascii_digit()
            && let (Some(number), end) = self.digits(self.at)
            && let Ok(number) = u32::try_from(number)
            && !IN_WORD[usize::from(self.byte(end))]
        {
            self.advance(end - self.at);
            return Ok(Name::Number(number));
        }
        match self.peek_word() {
            "" if self.peek() == b'"' => self.string().map(Name::Text),
            "" => Err(self.expected("a name")),
            word => {
                self.advance(word.len());
                Ok(Name::Text(word))
            }
        }
    }

    /// Steps from an opening bracket to after its partner, looking at nothing but strings and comments.
    pub fn skip_group(&mut self) -> Result<()> {
        let (open, close) = match self.peek() {
            b'(' => (b'(', b')'),
            b'[' => (b'[', b']'),
            b'{' => (b'{', b'}'),
            _ => return Err(self.expected("an opening bracket")),
        };
        let bytes = self.text.as_bytes();
        let (mut at, mut stop, mut depth) = (self.at + 1, 0, 1u32);
        while depth > 0 {
            if stop < at {
                let message = || format!("this `{}` has no `{}`", char::from(open), char::from(close));
                let unclosed = || self.error_at(self.at, ErrorKind::Syntax, message());
                stop = at + memchr3(close, b'"', b';', &bytes[at..]).ok_or_else(unclosed)?;
            }
            at = memchr2(open, b'/', &bytes[at..stop]).map_or(stop, |length| at + length);
            depth = depth + u32::from(bytes[at] == open) - u32::from(bytes[at] == close);
            at = match bytes[at] {
                b'"' => self.string_end(at)?,
                b';' => self.line_end(at),
                b'/' if self.byte(at + 1) == b'*' => self.comment_end(at),
                _ => at + 1,
            };
        }
        self.jump(at);
        self.advance(0);
        Ok(())
    }

    /// Steps over one token or one bracketed group.
    pub fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            b'(' | b'[' | b'{' => self.skip_group()?,
            b'"' => _ = self.string()?,
            sigil @ (b'%' | b'@') => _ = self.name(sigil)?,
            b'!' | b'#' => self.advance(self.word_end(self.at + 1) - self.at),
            b',' | b'=' | b'*' | b'<' | b'>' | b':' | b'|' | b'+' => self.advance(1),
            _ if self.word().is_empty() => return Err(self.expected("LLVM IR")),
            _ => {}
        }
        Ok(())
    }

    #[cold]
    pub fn expected(&self, what: impl fmt::Display) -> Error {
        let found = match self.text[self.at..].chars().next() {
            None => "the end of the file".into(),
            Some(first) if first.is_ascii_graphic() => {
                let lone = !IN_WORD[first as usize] && !"%@!#".contains(first);
                let end = if lone { self.at + 1 } else { self.word_end(self.at + 1) };
                format!("`{}`", shorten(&self.text[self.at..end]))
            }
            Some(first) => format!("{first:?}"),
        };
        self.error_at(self.at, ErrorKind::Syntax, format!("expected {what}, found {found}"))
    }

    #[cold]
    pub fn unsupported_at(&self, at: usize, what: impl fmt::Display) -> Error {
        self.error_at(at, ErrorKind::Unsupported, format!("{what} is not supported"))
    }

    #[cold]
    pub fn error_at(&self, at: usize, kind: ErrorKind, message: String) -> Error {
        let before = &self.text[..at];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        // Counted from the cursor, which is near: many errors may be made and set aside.
        let between = memchr_iter(b'\n', &self.text.as_bytes()[at.min(self.at)..at.max(self.at)]).count() as u32;
        let line = if at < self.at { self.line - between } else { self.line + between };
        let column = before[line_start..].chars().count() as u32 + 1;
        let from = self.text.ceil_char_boundary(line_start.max(at.saturating_sub(EXCERPT_BYTES / 2)));
        let excerpt = shorten(&self.text[from..self.line_end(at)]).replace(char::is_control, " ");
        Error::new(kind, Loc(line), message).at(Place { file: self.file.to_owned(), line, column }, &excerpt)
    }
}
