//! Working out the constants of a site's scripts, across their imports.

use super::syntax::{DEFAULT_EXPORT, EVERY_EXPORT, Expression, Node};
use super::value::{Deferred, Scope, Value};
use super::{imports, parsing};
use crate::site::generators::project::{Alias, Project};
use crate::site::paths;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// A script may refer to itself, or double its work with each line. Past either limit, a value is unknown.
const DEPTH: usize = 64;
const STEPS: usize = 100_000;
/// A longer text is no setting, and doubling one would fill the memory.
const TEXT_BYTES: usize = 4096;
/// Likewise for the items of a list or table.
const ITEMS: usize = 1000;

pub struct Scripts<'a> {
    project: Project<'a>,
    pub aliases: Vec<Alias>,
    modules: RefCell<HashMap<String, Option<Rc<Scope>>>>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

/// What a name stands for.
pub enum Meaning {
    Own(Deferred),
    Known(Value),
}

impl<'a> Scripts<'a> {
    pub fn new(project: Project<'a>) -> Self {
        let mut scripts = Self {
            project,
            aliases: Vec::new(),
            modules: RefCell::default(),
            depth: Cell::default(),
            steps: Cell::default(),
        };
        scripts.aliases = scripts.declared_aliases();
        scripts
    }

    /// `None` for a file that is absent or does not parse.
    pub fn module(&self, path: &str) -> Option<Rc<Scope>> {
        if let Some(known) = self.modules.borrow().get(path) {
            return known.clone();
        }
        let text = self.project.files.text(path);
        let module = text
            .and_then(|text| parsing::module(path, text))
            .map(|body| {
                Rc::new(Scope {
                    file: path.to_owned(),
                    body: Rc::new(body),
                    arguments: None,
                    parent: None,
                })
            });
        self.modules
            .borrow_mut()
            .insert(path.to_owned(), module.clone());
        module
    }

    pub fn export(&self, path: &str, name: &str) -> Value {
        match self.module(path) {
            Some(module) => self.field(&Value::Module(module), name),
            None => Value::Unknown,
        }
    }

    /// Whether the module imports a package whose name holds one of these words.
    pub fn imports_package(&self, path: &str, words: &[&str]) -> bool {
        let Some(module) = self.module(path) else {
            return false;
        };
        let mut sources = module.body.imports.values().map(|import| &import.source);
        sources.any(|source| words.iter().any(|word| source.contains(word)))
    }

    /// The table inside wrappers such as `defineConfig(…)`, or that a function returns.
    pub fn configuration(&self, path: &str) -> Value {
        self.unwrapped(self.export(path, DEFAULT_EXPORT))
    }

    pub fn unwrapped(&self, mut value: Value) -> Value {
        for _ in 0..DEPTH {
            value = match &value {
                Value::Call(_, arguments) => arguments.first().cloned().unwrap_or(Value::Unknown),
                Value::Function(..) => self.call(&value, vec![Value::Unknown]),
                _ => return value,
            };
        }
        Value::Unknown
    }

    pub fn get(&self, value: &Value, keys: &[&str]) -> Value {
        let mut inner = value.clone();
        for key in keys {
            inner = self.field(&inner, key);
        }
        inner
    }

    /// Empty for anything but a table.
    pub fn entries(&self, table: &Value) -> Vec<(String, Value)> {
        let Value::Table(fields) = table else {
            return Vec::new();
        };
        let mut entries = Vec::new();
        for (key, value) in fields {
            entries.push((key.clone(), self.value(value)));
        }
        entries
    }

    /// A function with several returns has no one result.
    pub fn call(&self, callee: &Value, arguments: Vec<Value>) -> Value {
        let Value::Function(body, scope) = callee else {
            return Value::Call(Rc::new(callee.clone()), arguments);
        };
        match &body.results[..] {
            [result] => self.value(&Scope::of_function(body, scope, Some(arguments)).defer(result)),
            _ => Value::Unknown,
        }
    }

    pub fn value(&self, deferred: &Deferred) -> Value {
        self.limited(|| self.evaluate(&deferred.node, &deferred.scope))
            .unwrap_or(Value::Unknown)
    }

    pub fn meaning(&self, name: &str, scope: &Rc<Scope>) -> Meaning {
        if let Some(node) = scope.body.bindings.get(name) {
            return Meaning::Own(scope.defer(node));
        }
        if let Some(parent) = &scope.parent {
            return self.meaning(name, parent);
        }
        let Some(import) = scope.body.imports.get(name) else {
            return Meaning::Known(Value::Outside(name.to_owned()));
        };
        let is_whole = import.name == EVERY_EXPORT;
        let Some(file) = self.imported_file(scope, &import.source) else {
            let has_own_name = !is_whole && import.name != DEFAULT_EXPORT;
            let known_as = if has_own_name { &import.name } else { name };
            return Meaning::Known(Value::Outside(known_as.to_owned()));
        };
        let meaning = match self.module(&file) {
            Some(module) if is_whole => Some(Meaning::Known(Value::Module(module))),
            Some(module) => self.exported(&module, &import.name),
            None => None,
        };
        meaning.unwrap_or(Meaning::Known(Value::Unknown))
    }

    pub fn exported(&self, module: &Rc<Scope>, name: &str) -> Option<Meaning> {
        let body = &module.body;
        let local = body.renamed.get(name).map_or(name, String::as_str);
        if body.bindings.contains_key(local) || body.imports.contains_key(local) {
            return self.limited(|| self.meaning(local, module));
        }
        for source in &body.passed_on {
            if let Some(file) = self.imported_file(module, source)
                && let Some(other) = self.module(&file)
                && let Some(meaning) = self.limited(|| self.exported(&other, name)).flatten()
            {
                return Some(meaning);
            }
        }
        None
    }

    fn limited<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= DEPTH || self.steps.get() >= STEPS {
            return None;
        }
        self.steps.update(|steps| steps + 1);
        self.depth.update(|depth| depth + 1);
        let result = work();
        self.depth.update(|depth| depth - 1);
        Some(result)
    }

    fn imported_file(&self, importer: &Scope, source: &str) -> Option<String> {
        imports::file(self.project.tree(), &self.aliases, &importer.file, source)
    }

    fn evaluate(&self, node: &Node, scope: &Rc<Scope>) -> Value {
        let value_of = |inner: &Node| self.value(&scope.defer(inner));
        match &**node {
            Expression::Text(text) => Value::Text(text.clone()),
            Expression::Number(number) => Value::Number(*number),
            Expression::Flag(flag) => Value::Flag(*flag),
            Expression::Nothing => Value::Nothing,
            Expression::Name(name) => self.meant(self.meaning(name, scope)),
            Expression::Argument(position) => match &scope.arguments {
                Some(given) => given.get(*position).cloned().unwrap_or(Value::Nothing),
                None => Value::Outside("argument".into()),
            },
            Expression::Joined(parts) => joined(parts.iter().map(value_of)),
            Expression::List(items) => self.list(items, scope),
            Expression::Table(fields) => self.table(fields, scope),
            Expression::Member(object, key) => self.indexed(&value_of(object), &value_of(key)),
            Expression::Call(callee, arguments) => {
                let arguments = arguments.iter().map(value_of).collect();
                self.apply(&value_of(callee), arguments)
            }
            Expression::Function(body) => Value::Function(body.clone(), scope.clone()),
            Expression::Condition { test, yes, no } => match value_of(test).truth() {
                Some(true) => value_of(yes),
                Some(false) => value_of(no),
                None => Value::Unknown,
            },
            Expression::Equal(a, b) => match (value_of(a).literal(), value_of(b).literal()) {
                (Some(a), Some(b)) => Value::Flag(a == b),
                _ => Value::Unknown,
            },
            Expression::Not(inner) => match value_of(inner).truth() {
                Some(truth) => Value::Flag(!truth),
                None => Value::Unknown,
            },
            // What stands in for an environment variable is the site's usual value.
            Expression::Fallback(first, second) => match value_of(first) {
                Value::Nothing | Value::Unknown | Value::Member(..) => value_of(second),
                known => known,
            },
            Expression::Spread(_) | Expression::Other(_) => Value::Unknown,
        }
    }

    fn meant(&self, meaning: Meaning) -> Value {
        match meaning {
            Meaning::Own(deferred) => self.value(&deferred),
            Meaning::Known(value) => value,
        }
    }

    fn list(&self, written: &[Node], scope: &Rc<Scope>) -> Value {
        let mut items = Vec::new();
        for item in written {
            match &**item {
                Expression::Spread(inner) => {
                    items.extend_from_slice(self.value(&scope.defer(inner)).items());
                }
                _ => items.push(self.value(&scope.defer(item))),
            }
        }
        if items.len() > ITEMS {
            return Value::Unknown;
        }
        Value::List(items)
    }

    fn table(&self, written: &[(Option<String>, Node)], scope: &Rc<Scope>) -> Value {
        let mut given = Vec::new();
        for (key, node) in written {
            if let Some(key) = key {
                given.push((key.clone(), scope.defer(node)));
            } else if let Expression::Spread(inner) = &**node
                && let Value::Table(spread) = self.unwrapped(self.value(&scope.defer(inner)))
            {
                given.extend(spread);
            }
        }
        let mut fields: Vec<(String, Deferred)> = Vec::new();
        for (key, value) in given.into_iter().take(ITEMS) {
            match fields.iter_mut().find(|(own, _)| *own == key) {
                Some(earlier) => earlier.1 = value,
                None => fields.push((key, value)),
            }
        }
        Value::Table(fields)
    }

    fn indexed(&self, object: &Value, key: &Value) -> Value {
        match (object, key) {
            (_, Value::Text(name)) => self.field(object, name),
            (Value::List(items), Value::Number(position)) => items
                .get(*position as usize)
                .cloned()
                .unwrap_or(Value::Nothing),
            _ => Value::Unknown,
        }
    }

    fn field(&self, object: &Value, key: &str) -> Value {
        match object {
            Value::Table(fields) => match fields.iter().find(|(own, _)| own == key) {
                Some((_, value)) => self.value(value),
                None => Value::Nothing,
            },
            Value::Module(module) => match self.exported(module, key) {
                Some(meaning) => self.meant(meaning),
                None => Value::Nothing,
            },
            Value::Nothing => Value::Nothing,
            Value::Unknown => Value::Unknown,
            // It is the published site that matters.
            _ => match (object.name(), key) {
                (Some("env"), "NODE_ENV" | "MODE") => Value::Text("production".into()),
                (Some("env"), "PROD") => Value::Flag(true),
                (Some("env"), "DEV") => Value::Flag(false),
                _ => Value::Member(Rc::new(object.clone()), key.to_owned()),
            },
        }
    }

    /// Knows the few built-in functions that lists of languages are made with.
    fn apply(&self, callee: &Value, arguments: Vec<Value>) -> Value {
        let (Value::Member(object, method), Some(first)) = (callee, arguments.first()) else {
            return self.call(callee, arguments);
        };
        let mapped = |item: &Value| self.call(first, vec![item.clone()]);
        match (&**object, method.as_str(), first) {
            (Value::Outside(_), "keys", Value::Table(fields)) => {
                let keys = fields.iter().map(|(key, _)| Value::Text(key.clone()));
                Value::List(keys.collect())
            }
            (Value::List(items), "map", _) => Value::List(items.iter().map(mapped).collect()),
            (Value::List(items), "find", _) => {
                let found = items.iter().find(|item| mapped(item).truth() == Some(true));
                found.cloned().unwrap_or(Value::Unknown)
            }
            _ => self.call(callee, arguments),
        }
    }

    /// From `paths` and `baseUrl` in the site's `tsconfig.json`.
    fn declared_aliases(&self) -> Vec<Alias> {
        let names = ["tsconfig.json", "jsconfig.json"];
        let Some(file) = self.project.first_of(&names) else {
            return Vec::new();
        };
        let options = self.field(&self.configuration(&file), "compilerOptions");
        let stated_base = self.field(&options, "baseUrl");
        let base = self.project.path(stated_base.text().unwrap_or_default());
        let mut aliases = Vec::new();
        for (pattern, targets) in self.entries(&self.field(&options, "paths")) {
            if let Some(target) = targets.items().first().and_then(Value::text) {
                aliases.push(Alias {
                    lead: pattern.trim_end_matches('*').to_owned(),
                    target: paths::join(&[&base, target.trim_end_matches('*')]),
                });
            }
        }
        if stated_base.text().is_some() {
            aliases.push(Alias {
                lead: String::new(),
                target: base,
            });
        }
        aliases
    }
}

fn joined(parts: impl Iterator<Item = Value>) -> Value {
    let mut text = String::new();
    for part in parts {
        match part {
            Value::Text(part) if text.len() <= TEXT_BYTES => text.push_str(&part),
            _ => return Value::Unknown,
        }
    }
    Value::Text(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators::project::tests::with_project;
    use serde_json::json;

    fn base_in(files: &[(&str, &str)]) -> Option<serde_json::Value> {
        with_project(files, |project| {
            let scripts = Scripts::new(project);
            scripts
                .get(&scripts.configuration("a.ts"), &["base"])
                .literal()
        })
    }

    #[test]
    fn a_setting_is_found_however_it_is_written() {
        let scripts = [
            "export default { base: '/a/' }",
            "const config = { base: '/a/' }; module.exports = config",
            "module.exports = async function () { return { base: '/a/' } }",
            "export default { sidebar: [{ base: '/b/' }], /* base: '/c/', */ 'base': `/a/` }",
            "const name = 'a'; export default wrap(defineConfig({ base: `/${name}/` }) as any)",
            "const shared = defineConfig({ base: '/a/' }); export default { base: '/b/', ...shared }",
            "export default async () => { const base = '/' + 'a/'; return { base } }",
            "export default { base: process.env.NODE_ENV !== 'production' ? '/' : '/a/' }",
            "export default { base: process.env.BASE ?? '/a/' }",
            "const { x: [base] } = { x: Object.keys({ '/a/': 1 }) }; const c = { base }; export { c as default }",
        ];
        for script in scripts {
            assert_eq!(base_in(&[("a.ts", script)]), Some(json!("/a/")), "{script}");
        }
    }

    #[test]
    fn imports_are_followed_through_aliases() {
        let files = [
            (
                "a.ts",
                "import { SITE } from '@/site.js'; export default { base: SITE.base }",
            ),
            (
                "tsconfig.json",
                "{ // mine\n \"compilerOptions\": { \"paths\": { \"@/*\": [\"./src/*\"], } } }",
            ),
            ("src/site.ts", "export * from './inner'"),
            (
                "src/inner/index.ts",
                "export const SITE = { base: '/a/' } satisfies Site",
            ),
        ];
        assert_eq!(base_in(&files), Some(json!("/a/")));
    }

    #[test]
    fn a_required_file_is_followed() {
        let files = [
            (
                "a.ts",
                "const { base } = require('./site'); module.exports = { base }",
            ),
            ("site.js", "module.exports = { base: '/a/' }"),
        ];
        assert_eq!(base_in(&files), Some(json!("/a/")));
    }

    #[test]
    fn what_only_running_could_tell_is_unknown() {
        let doubling: String = (1..40)
            .map(|n| format!("const v{n} = v{0} + v{0};", n - 1))
            .collect();
        let scripts = [
            "export default { base: process.env.CI ? '/a/' : '/' }",
            "let base = '/'; if (live) base = '/a/'; export default { base }",
            "const f = () => f(); export default { base: f() }",
            "import { base } from './a'; export default { base }",
            &format!("const v0 = ''; {doubling} export default {{ base: v39 }}"),
            "export default { base: ",
        ];
        for script in scripts {
            assert_eq!(base_in(&[("a.ts", script)]), None, "{script}");
        }
    }
}
