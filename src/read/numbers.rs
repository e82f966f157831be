//! Numbers in text.

/// A number whose decimal mark is `decimal`, and that has no other mark.
pub fn number(text: &str, decimal: char) -> Option<f64> {
    if decimal == '.' {
        return text.parse().ok();
    }
    // Rewritten on the stack: a table has millions of these.
    let mut buffer = [0; 64];
    let plain = buffer.get_mut(..text.len())?;
    for (slot, byte) in plain.iter_mut().zip(text.bytes()) {
        *slot = match char::from(byte) {
            '.' => return None,
            mark if mark == decimal => b'.',
            _ => byte,
        };
    }
    std::str::from_utf8(plain).ok()?.parse().ok()
}

/// Where [`numbers`] stopped.
#[derive(Debug, PartialEq)]
pub struct Damage<'a> {
    /// Counted from 0.
    pub line: usize,
    /// The word that is not a finite number, or `None` if the line has too many or too few.
    pub word: Option<&'a str>,
}

/// The words of a text in which a comma can only be a decimal mark. Blank lines are passed over.
pub fn numbers(text: &str, per_line: Option<usize>) -> Result<Vec<f64>, Damage<'_>> {
    let mut values = Vec::new();
    for (line, words) in text.split('\n').enumerate() {
        let (before, mut damaged) = (values.len(), None);
        for word in words.split_whitespace() {
            let value = number(word, '.').or_else(|| number(word, ',')).unwrap_or(f64::NAN);
            damaged = damaged.or((!value.is_finite()).then_some(word));
            values.push(value);
        }
        let count = values.len() - before;
        if count > 0 && per_line.is_some_and(|wanted| wanted != count) {
            return Err(Damage { line, word: None });
        }
        if damaged.is_some() {
            return Err(Damage { line, word: damaged });
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_mark_is_read_and_damage_has_its_line() {
        assert_eq!(numbers("1,5\t-2\n\n.5 1e2", Some(2)), Ok(vec![1.5, -2.0, 0.5, 100.0]));
        assert_eq!(numbers("1 2\n3", Some(2)), Err(Damage { line: 1, word: None }));
        assert_eq!(numbers("1\n1.2,3 inf", None), Err(Damage { line: 1, word: Some("1.2,3") }));
    }
}
