//! What an expression comes to, as far as that is known without running anything.

use super::syntax::{Body, Node};
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    Text(String),
    Number(f64),
    Flag(bool),
    Nothing,
    List(Vec<Value>),
    /// A field is worked out only when it is asked for, so that a sidebar's imports are never read.
    Table(Vec<(String, Deferred)>),
    Function(Rc<Body>, Rc<Scope>),
    /// One of the site's own modules, imported whole.
    Module(Rc<Scope>),
    /// A global, or an import from a package, such as `z`.
    Outside(String),
    /// Of something from outside, such as `z.string`.
    Member(Rc<Value>, String),
    /// Of something from outside, such as `z.string()`.
    Call(Rc<Value>, Vec<Value>),
    Unknown,
}

/// An expression, and where its names are looked up.
#[derive(Clone)]
pub struct Deferred {
    pub node: Node,
    pub scope: Rc<Scope>,
}

pub struct Scope {
    /// The path of the module.
    pub file: String,
    pub body: Rc<Body>,
    /// `None` where a function is only read, and not called.
    pub arguments: Option<Vec<Value>>,
    pub parent: Option<Rc<Scope>>,
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A list's items. Anything else is its one item, and nothing has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            Self::Nothing => &[],
            other => std::slice::from_ref(other),
        }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing)
    }

    /// As a condition. `None` if that depends on running the script.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Text(text) => Some(!text.is_empty()),
            Self::Number(number) => Some(*number != 0.0),
            Self::Flag(flag) => Some(*flag),
            Self::Nothing => Some(false),
            Self::List(_) | Self::Table(_) | Self::Function(..) | Self::Module(_) => Some(true),
            Self::Outside(_) | Self::Member(..) | Self::Call(..) | Self::Unknown => None,
        }
    }

    /// A text, number, flag or nothing, as data.
    pub fn literal(&self) -> Option<serde_json::Value> {
        match self {
            Self::Text(text) => Some(text.as_str().into()),
            Self::Number(number) if number.fract() == 0.0 => Some((*number as i64).into()),
            Self::Number(number) => Some((*number).into()),
            Self::Flag(flag) => Some((*flag).into()),
            Self::Nothing => Some(serde_json::Value::Null),
            _ => None,
        }
    }

    /// Whether it is a property of this name, or what methods make of one.
    pub fn comes_from(&self, property: &str) -> bool {
        match self {
            Self::Member(object, name) => name == property || object.comes_from(property),
            Self::Call(callee, arguments) => {
                callee.comes_from(property) || arguments.iter().any(|own| own.comes_from(property))
            }
            _ => false,
        }
    }

    /// The last name in `a.b.c`, of something from outside.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Outside(name) | Self::Member(_, name) => Some(name),
            _ => None,
        }
    }
}

impl Scope {
    pub fn of_function(
        body: &Rc<Body>,
        parent: &Rc<Scope>,
        arguments: Option<Vec<Value>>,
    ) -> Rc<Self> {
        Rc::new(Self {
            file: parent.file.clone(),
            body: body.clone(),
            arguments,
            parent: Some(parent.clone()),
        })
    }

    pub fn defer(self: &Rc<Self>, node: &Node) -> Deferred {
        Deferred {
            node: node.clone(),
            scope: self.clone(),
        }
    }
}
