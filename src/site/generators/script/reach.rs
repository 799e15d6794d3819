//! All the code that an expression leads to, through the site's own functions and imports.

use super::reader::{Meaning, Scripts};
use super::syntax::Expression;
use super::value::{Deferred, Scope, Value};
use std::collections::HashSet;
use std::rc::Rc;

pub struct Reach(Vec<Deferred>);

impl Reach {
    pub fn of(scripts: &Scripts, starts: Vec<Deferred>) -> Self {
        let mut seen = HashSet::new();
        let mut reached = Vec::new();
        let mut waiting = starts;
        while let Some(next) = waiting.pop() {
            if seen.insert(Rc::as_ptr(&next.node)) {
                waiting.extend(led_to(scripts, &next));
                reached.push(next);
            }
        }
        Self(reached)
    }

    pub fn of_module(scripts: &Scripts, module: &Rc<Scope>) -> Self {
        let starts = module.body.expressions().map(|node| module.defer(node));
        Self::of(scripts, starts.collect())
    }

    /// Whether it has a variable or reads a property of one of these names.
    pub fn mentions(&self, names: &[&str]) -> bool {
        self.nodes().any(|node| match node {
            Expression::Name(name) => names.contains(&name.as_str()),
            other => property_read(other).is_some_and(|name| names.contains(&name)),
        })
    }

    /// Whether it reads this property of anything.
    pub fn reads(&self, property: &str) -> bool {
        self.nodes()
            .any(|node| property_read(node) == Some(property))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.nodes().filter_map(|node| match node {
            Expression::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The first argument of each call to one of these functions.
    pub fn first_arguments(&self, scripts: &Scripts, functions: &[&str]) -> Vec<Value> {
        let mut values = Vec::new();
        for Deferred { node, scope } in &self.0 {
            if let Expression::Call(callee, arguments) = &**node
                && let Expression::Name(name) = &**callee
                && functions.contains(&name.as_str())
                && let Some(first) = arguments.first()
            {
                values.push(scripts.value(&scope.defer(first)));
            }
        }
        values
    }

    /// What is given to this key, in every table that has it.
    pub fn given_to(&self, key: &str) -> Vec<Deferred> {
        let mut values = Vec::new();
        for Deferred { node, scope } in &self.0 {
            let Expression::Table(fields) = &**node else {
                continue;
            };
            for (own, value) in fields {
                if own.as_deref() == Some(key) {
                    values.push(scope.defer(value));
                }
            }
        }
        values
    }

    fn nodes(&self) -> impl Iterator<Item = &Expression> {
        self.0.iter().map(|deferred| &*deferred.node)
    }
}

fn property_read(node: &Expression) -> Option<&str> {
    if let Expression::Member(_, key) = node
        && let Expression::Text(name) = &**key
    {
        return Some(name);
    }
    None
}

fn led_to(scripts: &Scripts, Deferred { node, scope }: &Deferred) -> Vec<Deferred> {
    let mut next: Vec<_> = node
        .parts()
        .into_iter()
        .map(|part| scope.defer(part))
        .collect();
    let meaning = match &**node {
        Expression::Name(name) => Some(scripts.meaning(name, scope)),
        Expression::Member(object, _) => {
            if let Expression::Name(name) = &**object
                && let Meaning::Known(Value::Module(module)) = scripts.meaning(name, scope)
            {
                scripts.exported(&module, property_read(node).unwrap_or_default())
            } else {
                None
            }
        }
        Expression::Function(body) => {
            let inner = Scope::of_function(body, scope, None);
            next.extend(body.expressions().map(|part| inner.defer(part)));
            None
        }
        _ => None,
    };
    if let Some(Meaning::Own(definition)) = meaning {
        next.push(definition);
    }
    next
}
