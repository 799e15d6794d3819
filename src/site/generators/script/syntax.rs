//! The part of a script's syntax that a configuration is made of.

use std::collections::HashMap;
use std::rc::Rc;

pub type Node = Rc<Expression>;

/// The binding that holds a module's default export. No variable can have this name.
pub const DEFAULT_EXPORT: &str = "default";
/// Imported in place of one name, to stand for the whole module.
pub const EVERY_EXPORT: &str = "*";

#[derive(Debug)]
pub enum Expression {
    Text(String),
    Number(f64),
    Flag(bool),
    /// `null` or `undefined`.
    Nothing,
    Name(String),
    /// Of the innermost function, by position.
    Argument(usize),
    /// A template literal, or a sum.
    Joined(Vec<Node>),
    List(Vec<Node>),
    /// A spread, or a computed key, has no name.
    Table(Vec<(Option<String>, Node)>),
    Spread(Node),
    Member(Node, Node),
    Call(Node, Vec<Node>),
    Function(Rc<Body>),
    Condition {
        test: Node,
        yes: Node,
        no: Node,
    },
    Equal(Node, Node),
    Not(Node),
    /// `a ?? b`, or a default value.
    Fallback(Node, Node),
    /// Anything else, with the expressions inside it.
    Other(Vec<Node>),
}

/// A function's or a module's statements.
#[derive(Debug, Default)]
pub struct Body {
    pub bindings: HashMap<String, Node>,
    pub results: Vec<Node>,
    /// Expressions that are neither bound nor returned.
    pub others: Vec<Node>,
    pub imports: HashMap<String, Import>,
    /// Exports under another name than their binding's.
    pub renamed: HashMap<String, String>,
    /// The modules of `export * from`.
    pub passed_on: Vec<String>,
}

#[derive(Debug)]
pub struct Import {
    pub source: String,
    pub name: String,
}

impl Expression {
    /// A function's own expressions are left out, since they have another scope.
    pub fn parts(&self) -> Vec<&Node> {
        match self {
            Self::Joined(parts) | Self::List(parts) | Self::Other(parts) => parts.iter().collect(),
            Self::Table(fields) => fields.iter().map(|(_, value)| value).collect(),
            Self::Spread(inner) | Self::Not(inner) => vec![inner],
            Self::Member(a, b) | Self::Equal(a, b) | Self::Fallback(a, b) => vec![a, b],
            Self::Call(callee, arguments) => [callee].into_iter().chain(arguments).collect(),
            Self::Condition { test, yes, no } => vec![test, yes, no],
            Self::Text(_)
            | Self::Number(_)
            | Self::Flag(_)
            | Self::Nothing
            | Self::Name(_)
            | Self::Argument(_)
            | Self::Function(_) => Vec::new(),
        }
    }
}

impl Body {
    pub fn expressions(&self) -> impl Iterator<Item = &Node> {
        self.bindings
            .values()
            .chain(&self.results)
            .chain(&self.others)
    }
}
