//! Any [`Method`] behind one pointer type, so that scans and bindings are compiled once.

use std::any::Any;

use super::{Alignment, Method};
use crate::geometry::{Freedom, Outline, Pose};

/// A description or a query of some method.
pub type Erased = Box<dyn Any + Send + Sync>;

/// [`Method`] without its associated types. Each call takes only what the same method made.
pub trait AnyMethod: std::fmt::Debug + Send + Sync {
    fn describe(&self, outline: &Outline) -> Erased;
    fn prepare(&self, description: &Erased, freedom: Freedom) -> Erased;
    fn score(&self, query: &Erased, targets: &[&Erased], scores: &mut [f32]);
    fn screen(&self, query: &Erased, targets: &[&Erased], scores: &mut [f32]);
    fn align(&self, query: &Erased, target: &Erased) -> Alignment;
    fn pose(&self, query: &Erased, target: &Erased) -> Option<Pose>;
    fn batch(&self) -> usize;
    fn screen_batch(&self) -> usize;
    fn margin(&self) -> f32;
    fn is_symmetric(&self) -> bool;
    fn shortlist(&self, k: usize, targets: usize) -> usize;
}

fn restore<T: 'static>(erased: &Erased) -> &T {
    erased.downcast_ref().expect("descriptions stay with the method that made them")
}

fn restore_all<'a, T: 'static>(erased: &[&'a Erased]) -> Vec<&'a T> {
    erased.iter().map(|one| restore(one)).collect()
}

impl<M: Method> AnyMethod for M {
    fn describe(&self, outline: &Outline) -> Erased {
        Box::new(Method::describe(self, outline))
    }

    fn prepare(&self, description: &Erased, freedom: Freedom) -> Erased {
        Box::new(Method::prepare(self, restore(description), freedom))
    }

    fn score(&self, query: &Erased, targets: &[&Erased], scores: &mut [f32]) {
        Method::score(self, restore(query), &restore_all(targets), scores);
    }

    fn screen(&self, query: &Erased, targets: &[&Erased], scores: &mut [f32]) {
        Method::screen(self, restore(query), &restore_all(targets), scores);
    }

    fn align(&self, query: &Erased, target: &Erased) -> Alignment {
        Method::align(self, restore(query), restore(target))
    }

    fn pose(&self, query: &Erased, target: &Erased) -> Option<Pose> {
        Method::pose(self, restore(query), restore(target))
    }

    fn batch(&self) -> usize {
        Method::batch(self)
    }

    fn screen_batch(&self) -> usize {
        Method::screen_batch(self)
    }

    fn margin(&self) -> f32 {
        Method::margin(self)
    }

    fn is_symmetric(&self) -> bool {
        Method::is_symmetric(self)
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        Method::shortlist(self, k, targets)
    }
}
