//! The cells of delimited text, held without an object for each.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

/// Rows between two looks at whether to stop: a few milliseconds.
const POLLED_ROWS: usize = 1 << 16;

struct Row {
    /// The line that it ends on, counted from 1.
    line: usize,
    cells: Range<usize>,
}

/// The rows that are not blank, less the empty cells at their ends.
pub struct Cells {
    /// All cells one after another, without their quotes.
    text: String,
    /// Cell `i` runs from `bounds[i]` to `bounds[i + 1]`.
    bounds: Vec<usize>,
    rows: Vec<Row>,
    /// The first line of a row whose quote is never closed, and so takes in all that follows.
    pub unclosed: Option<usize>,
}

impl Cells {
    /// Spaces before a cell are passed over, so that a run of them is one delimiter.
    ///
    /// `delimiter` must be ASCII. An error from `poll` stops the work.
    pub fn split<E>(
        text: &str,
        delimiter: u8,
        poll: impl Fn() -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut reader =
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        let mut rest = text.as_bytes();
        let mut bytes = vec![0; rest.len() + 1];
        let (mut bounds, mut rows, mut unclosed) = (vec![0], Vec::new(), None);
        let (mut written, mut skipped) = (0, 0);
        loop {
            while let [first @ (b' ' | b'\n'), others @ ..] = rest {
                (rest, skipped) = (others, skipped + usize::from(*first == b'\n'));
            }
            if rest.is_empty() {
                break;
            }
            let (first_line, first) = (skipped + reader.line() as usize, bounds.len() - 1);
            let mut row_ends = false;
            while !row_ends {
                while let [b' ', others @ ..] = rest {
                    rest = others;
                }
                let at_end = rest.is_empty();
                let input = if at_end { b"\n" } else { rest };
                let (result, read, wrote) = reader.read_field(input, &mut bytes[written..]);
                (rest, written) = (&input[read..], written + wrote);
                match result {
                    ReadFieldResult::Field { record_end } => row_ends = record_end,
                    _ if at_end => (unclosed, row_ends) = (Some(first_line), true),
                    _ => continue,
                }
                bounds.push(written);
            }
            let filled = |&cell: &usize| !is_blank(&bytes[bounds[cell]..bounds[cell + 1]]);
            if let Some(last) = (first..bounds.len() - 1).rfind(filled) {
                let line = skipped + reader.line() as usize - 1;
                rows.push(Row { line, cells: first..last + 1 });
                if rows.len() % POLLED_ROWS == 0 {
                    poll()?;
                }
            }
        }
        bytes.truncate(written);
        let text = String::from_utf8(bytes).expect("only ASCII was taken out");
        Ok(Self { text, bounds, rows, unclosed })
    }

    /// Cells that are split already. Blank rows are kept.
    pub fn of_rows(given: &[Vec<String>]) -> Self {
        let (mut text, mut bounds, mut rows) = (String::new(), vec![0], Vec::new());
        for (i, row) in given.iter().enumerate() {
            rows.push(Row { line: i + 1, cells: bounds.len() - 1..bounds.len() - 1 + row.len() });
            for cell in row {
                text.push_str(cell);
                bounds.push(text.len());
            }
        }
        Self { text, bounds, rows, unclosed: None }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].cells.len()
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// A cell without the white space round it. Past the end of its row, it is empty.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> &str {
        let cell = self.rows[row].cells.clone().nth(column);
        cell.map_or("", |cell| self.text[self.bounds[cell]..self.bounds[cell + 1]].trim())
    }

    /// Takes out the rows down to a line.
    pub fn remove_until(&mut self, line: usize) {
        self.rows.drain(..self.rows.partition_point(|row| row.line <= line));
    }

    /// Takes out some rows, which are given in order.
    pub fn remove(&mut self, rows: &[usize]) {
        let mut places = 0..;
        self.rows.retain(|_| places.next().is_some_and(|row| rows.binary_search(&row).is_err()));
    }

    /// Calls `visit` with the number of each row. An error from `poll` stops the work.
    pub fn for_each_row<E>(
        &self,
        poll: impl Fn() -> Result<(), E>,
        mut visit: impl FnMut(usize),
    ) -> Result<(), E> {
        for row in 0..self.height() {
            if (row + 1) % POLLED_ROWS == 0 {
                poll()?;
            }
            visit(row);
        }
        Ok(())
    }
}

fn is_blank(cell: &[u8]) -> bool {
    !cell.iter().any(u8::is_ascii_graphic) && String::from_utf8_lossy(cell).trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, delimiter: u8) -> Vec<(usize, String)> {
        let cells = Cells::split(text, delimiter, || Ok::<_, ()>(())).unwrap();
        let row = |i| (0..cells.width(i)).map(|j| cells.get(i, j)).collect::<Vec<_>>().join("|");
        (0..cells.height()).map(|i| (cells.line(i), row(i))).collect()
    }

    #[test]
    fn rows_keep_their_lines_past_blanks_and_quoted_breaks() {
        let found = rows("\n\n a, \"b,\nc\" ,\n, ,\n,é", b',');
        assert_eq!(found, [(4, "a|b,\nc".into()), (6, "|é".into())]);
    }

    #[test]
    fn a_run_of_spaces_is_one_delimiter() {
        assert_eq!(rows("  1   \"\"  2 \n", b' '), [(1, "1||2".into())]);
    }
}
