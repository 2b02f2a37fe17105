//! Whether hosts can compile a schema's `pattern`: ECMAScript's grammar with the `u` flag.
//!
//! A library for that would double the core's size. Since the page checks its own input, a pattern
//! may be left out in doubt, so this knows no back references and only general categories.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

const CATEGORIES: &str = "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po S Sm Sc Sk So Z Zs Zl Zp C Cc Cf";
const DEEPEST: usize = 32;

struct Reader<'a>(&'a str);

/// What a letter or an escape stands for.
enum Atom {
    Character(u32),
    Set,
}

pub(super) fn is_valid(pattern: &str) -> bool {
    Reader(pattern).pattern().is_some()
}

impl<'a> Reader<'a> {
    fn eat(&mut self, text: &str) -> bool {
        self.0
            .strip_prefix(text)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.0.chars();
        characters.next().inspect(|_| self.0 = characters.as_str())
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let inside;
        (inside, self.0) = self.0.split_once(end)?;
        Some(inside)
    }

    fn pattern(&mut self) -> Option<()> {
        // Whether each open group may be repeated once it is closed.
        let (mut groups, mut names, mut may_repeat) = (Vec::new(), BTreeSet::new(), false);
        while let Some(character) = self.next() {
            may_repeat = match character {
                '^' | '$' | '|' => false,
                '(' if groups.len() < DEEPEST => {
                    groups.push(self.group_opening(&mut names)?);
                    false
                }
                ')' => groups.pop()?,
                '*' | '+' | '?' | '{' if may_repeat => {
                    if character == '{' {
                        self.bounds()?;
                    }
                    self.eat("?");
                    false
                }
                '[' => self.class().map(|()| true)?,
                '\\' if self.eat("b") || self.eat("B") => false,
                '\\' => self.escape().map(|_| true)?,
                '(' | '*' | '+' | '?' | '{' | '}' | ']' => return None,
                _ => true,
            };
        }
        groups.is_empty().then_some(())
    }

    fn group_opening(&mut self, names: &mut BTreeSet<&'a str>) -> Option<bool> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|look| self.eat(look)) {
            return Some(false);
        }
        if !self.eat("?:") && self.eat("?<") {
            let name = self.until('>')?;
            let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            (is_word && name.starts_with(|c: char| !c.is_ascii_digit()) && names.insert(name))
                .then_some(())?;
        }
        Some(true)
    }

    fn bounds(&mut self) -> Option<()> {
        let inside = self.until('}')?;
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        let least = number(least, 10)?;
        (most.is_empty() || least <= number(most, 10)?).then_some(())
    }

    fn class(&mut self) -> Option<()> {
        self.eat("^");
        while !self.eat("]") {
            let first = self.class_atom()?;
            if !self.0.starts_with("-]") && self.eat("-") {
                let range = (first, self.class_atom()?);
                matches!(range, (Atom::Character(from), Atom::Character(to)) if from <= to)
                    .then_some(())?;
            }
        }
        Some(())
    }

    fn class_atom(&mut self) -> Option<Atom> {
        match self.next()? {
            '\\' if self.eat("-") => Some(Atom::Character('-'.into())),
            '\\' if self.eat("b") => Some(Atom::Character(8)),
            '\\' => self.escape(),
            other => Some(Atom::Character(other.into())),
        }
    }

    fn escape(&mut self) -> Option<Atom> {
        let letter = self.next()?;
        Some(Atom::Character(match letter {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Some(Atom::Set),
            'p' | 'P' if self.eat("{") => {
                let name = self.until('}')?;
                return CATEGORIES
                    .split(' ')
                    .any(|known| known == name)
                    .then_some(Atom::Set);
            }
            '0' if !self.0.starts_with(|c: char| c.is_ascii_digit()) => 0,
            'x' => self.hex(2)?,
            'u' if self.eat("{") => char::from_u32(number(self.until('}')?, 16)?)?.into(),
            // Halves of a pair would have to be joined to judge a range.
            'u' => char::from_u32(self.hex(4)?)?.into(),
            _ if r"^$\.*+?()[]{}|/".contains(letter) => letter.into(),
            _ => 9 + "tnvfr".find(letter)? as u32,
        }))
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let digits;
        (digits, self.0) = self.0.split_at_checked(length)?;
        number(digits, 16)
    }
}

fn number(digits: &str, radix: u32) -> Option<u32> {
    u32::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use super::is_valid;

    #[test]
    fn everyday_patterns_are_kept_and_broken_ones_are_not() {
        let valid = r"^[a-z0-9._%+-]+@[^\s@]+\.\w{2,}$ ^(?=.*\d)(?<year>\d{4})-(?:a|b)*?$ [\p{L}\-\u00e9-\u{1F600}] \bé{1,2}\/ [-a][^] \0\x41[\t-\r]";
        let broken = r"( ) [ ] a{2,1} *a a** ^* [z-a] [\d-x] \ \q (?i)a (?P<a>b) (?<a>.)(?<a>.) (?<1>.) (?=a)+ a{ a{+1} \p{Nope} \xZ \01 \b+ \-";
        valid
            .split(' ')
            .for_each(|pattern| assert!(is_valid(pattern), "{pattern}"));
        broken
            .split(' ')
            .for_each(|pattern| assert!(!is_valid(pattern), "{pattern}"));
    }
}
