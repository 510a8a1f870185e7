//! The order of `@layer`s.

use std::collections::HashMap;
use std::rc::Rc;

/// Which layer a rule is in. The greater one wins, and a layer's own rules beat its sublayers'.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer(Rc<[usize]>);

impl Layer {
    pub fn outermost() -> Self {
        Self([usize::MAX].into())
    }
}

/// Numbers layers in the order in which they are first named.
#[derive(Default)]
pub struct Layers {
    named: HashMap<(Vec<usize>, String), usize>,
    count: usize,
}

impl Layers {
    /// The layer `a.b` inside another, or a new one if it has no name.
    pub fn within(&mut self, outer: &Layer, names: &[&str]) -> Layer {
        let mut path = outer.0.to_vec();
        path.pop();
        for name in names {
            self.count += 1;
            path.push(*self.named.entry((path.clone(), (*name).to_owned())).or_insert(self.count));
        }
        if names.is_empty() {
            self.count += 1;
            path.push(self.count);
        }
        path.push(usize::MAX);
        Layer(path.into())
    }
}
