//! Shapes described by one method, and a query held against them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Cancelled, Runner};
use crate::geometry::{Freedom, Outline, Point};
use crate::methods::{AnyMethod, Erased, Pass};

/// A checked shape, as the caller gave it.
pub struct Given {
    pub points: Vec<Point>,
    pub closed: bool,
    pub y_down: Option<bool>,
}

impl Given {
    pub fn outline(&self) -> Outline {
        Outline::new(&self.points, self.closed)
    }
}

/// Whether y points opposite ways in two shapes. One that does not say follows the other.
pub fn frames_differ(first: Option<bool>, second: Option<bool>) -> bool {
    first.zip(second).is_some_and(|(a, b)| a != b)
}

pub struct Entry {
    y_down: Option<bool>,
    description: Erased,
}

/// Descriptions are shared, so taking some or joining collections copies none.
#[derive(Clone)]
pub struct Collection {
    pub method: Arc<dyn AnyMethod>,
    all: Arc<[Arc<Entry>]>,
    rows: Range<usize>,
}

impl Collection {
    pub fn new(method: Arc<dyn AnyMethod>, entries: Vec<Arc<Entry>>) -> Self {
        Self { method, rows: 0..entries.len(), all: entries.into() }
    }

    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.all[self.rows.clone()]
    }

    /// A run of the entries, at no cost. It keeps all of them in memory.
    pub fn run(&self, rows: Range<usize>) -> Option<Self> {
        self.entries().get(rows.clone())?;
        Some(Self {
            rows: self.rows.start + rows.start..self.rows.start + rows.end,
            ..self.clone()
        })
    }

    pub fn describe(
        method: Arc<dyn AnyMethod>,
        shapes: &[Given],
        runner: &mut Runner,
    ) -> Result<Self, Cancelled> {
        let entries = runner.map(shapes, |shape| {
            let description = method.describe(&shape.outline());
            Arc::new(Entry { y_down: shape.y_down, description })
        })?;
        Ok(Self::new(method, entries))
    }
}

/// One query, prepared on first use for targets whose y points its way and for the others.
pub struct Probe<'a> {
    method: &'a dyn AnyMethod,
    entry: &'a Entry,
    freedom: Freedom,
    prepared: [OnceLock<Erased>; 2],
}

impl<'a> Probe<'a> {
    pub fn new(method: &'a dyn AnyMethod, entry: &'a Entry, freedom: Freedom) -> Self {
        Self { method, entry, freedom, prepared: Default::default() }
    }

    /// One score for each target.
    pub fn run(&self, pass: Pass, targets: &[Arc<Entry>], scores: &mut [f32]) {
        let differs = |target: &Entry| frames_differ(self.entry.y_down, target.y_down);
        for opposite_y in [false, true] {
            let mut group = Vec::with_capacity(targets.len());
            group.extend(
                targets.iter().filter(|t| differs(t) == opposite_y).map(|t| &t.description),
            );
            if group.is_empty() {
                continue;
            }
            let query = self.prepared[usize::from(opposite_y)].get_or_init(|| {
                self.method.prepare(&self.entry.description, Freedom { opposite_y, ..self.freedom })
            });
            let mut found = vec![0.0; group.len()];
            self.method.run(pass, query, &group, &mut found);
            let slots = scores.iter_mut().zip(targets).filter(|(_, t)| differs(t) == opposite_y);
            slots.zip(found).for_each(|((slot, _), score)| *slot = score);
        }
    }
}
