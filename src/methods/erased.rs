//! Any [`Method`] behind one pointer type, so that scans and bindings are compiled once.

use std::any::Any;

use super::{Alignment, Method};
use crate::geometry::{Freedom, Outline, Pose};

/// A description or a query of some method.
pub type Erased = Box<dyn Any + Send + Sync>;

/// Which of a method's passes to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Score,
    Screen,
    Sift,
}

/// [`Method`] without its associated types. Each call takes only what the same method made.
pub trait AnyMethod: std::fmt::Debug + Send + Sync {
    fn describe(&self, outline: &Outline) -> Erased;
    fn prepare(&self, description: &Erased, freedom: Freedom) -> Erased;
    fn run(&self, pass: Pass, query: &Erased, targets: &[&Erased], scores: &mut [f32]);
    fn align(&self, query: &Erased, target: &Erased) -> Alignment;
    fn pose(&self, query: &Erased, target: &Erased) -> Option<Pose>;
    fn batch(&self, pass: Pass) -> usize;
    fn batches_at_once(&self) -> usize;
    fn margin(&self) -> f32;
    fn sifts(&self) -> bool;
    fn is_symmetric(&self) -> bool;
    fn shortlist(&self, k: usize, targets: usize) -> usize;
}

fn restore<T: 'static>(erased: &Erased) -> &T {
    erased.downcast_ref().expect("descriptions stay with the method that made them")
}

impl<M: Method> AnyMethod for M {
    fn describe(&self, outline: &Outline) -> Erased {
        Box::new(Method::describe(self, outline))
    }

    fn prepare(&self, description: &Erased, freedom: Freedom) -> Erased {
        Box::new(Method::prepare(self, restore(description), freedom))
    }

    fn run(&self, pass: Pass, query: &Erased, targets: &[&Erased], scores: &mut [f32]) {
        let run = match pass {
            Pass::Score => M::score,
            Pass::Screen => M::screen,
            Pass::Sift => M::sift,
        };
        let targets: Vec<_> = targets.iter().map(|target| restore(target)).collect();
        run(self, restore(query), &targets, scores);
    }

    fn align(&self, query: &Erased, target: &Erased) -> Alignment {
        Method::align(self, restore(query), restore(target))
    }

    fn pose(&self, query: &Erased, target: &Erased) -> Option<Pose> {
        Method::pose(self, restore(query), restore(target))
    }

    fn batch(&self, pass: Pass) -> usize {
        if pass == Pass::Score { Method::batch(self) } else { self.screen_batch() }
    }

    fn batches_at_once(&self) -> usize {
        Method::batches_at_once(self)
    }

    fn margin(&self) -> f32 {
        Method::margin(self)
    }

    fn sifts(&self) -> bool {
        Method::sifts(self)
    }

    fn is_symmetric(&self) -> bool {
        Method::is_symmetric(self)
    }

    fn shortlist(&self, k: usize, targets: usize) -> usize {
        Method::shortlist(self, k, targets)
    }
}
