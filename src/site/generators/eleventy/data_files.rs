//! What Eleventy's data files give the pages of a folder.

use crate::site::generators::project::Project;
use crate::site::generators::script::reader::Scripts;
use crate::site::generators::script::syntax::{Expression, Node};
use crate::site::generators::script::value::Value;
use crate::site::paths;

const ENDINGS: [&str; 5] = [
    ".11tydata.js",
    ".11tydata.mjs",
    ".11tydata.cjs",
    ".11tydata.json",
    ".json",
];
const COMPUTED: &str = "eleventyComputed";
const PERMALINK: &str = "permalink";

pub struct DataFiles<'a> {
    project: Project<'a>,
    scripts: Scripts<'a>,
    input: String,
}

pub struct Permalink {
    pub value: Value,
    /// Computed data wins over front matter, unless it passes the page's own value on.
    pub is_imposed: bool,
}

impl<'a> DataFiles<'a> {
    pub fn new(project: Project<'a>, input: &str) -> Self {
        Self {
            project,
            scripts: Scripts::new(project),
            input: input.to_owned(),
        }
    }

    pub fn has_layout(&self, folder: &str) -> bool {
        !self.nearest(folder, &["layout"]).is_nothing()
            || !self.nearest(folder, &[COMPUTED, "layout"]).is_nothing()
    }

    pub fn permalink(&self, folder: &str) -> Permalink {
        let computed = self.nearest(folder, &[COMPUTED, PERMALINK]);
        if !computed.is_nothing() {
            return Permalink::computed(computed);
        }
        let everywhere = Permalink::computed(self.computed_everywhere(PERMALINK));
        if everywhere.is_imposed {
            return everywhere;
        }
        Permalink {
            value: self.nearest(folder, &[PERMALINK]),
            is_imposed: false,
        }
    }

    fn nearest(&self, folder: &str, keys: &[&str]) -> Value {
        for above in paths::ancestors(folder).filter(|above| above.len() >= self.input.len()) {
            for ending in ENDINGS {
                let file = paths::join(&[above, &format!("{}{ending}", paths::file_name(above))]);
                let value = self.value_in(&file, keys);
                if !value.is_nothing() {
                    return value;
                }
            }
        }
        Value::Nothing
    }

    fn computed_everywhere(&self, key: &str) -> Value {
        for ending in ["js", "mjs", "cjs", "json"] {
            let file = paths::join(&[&self.input, &format!("_data/{COMPUTED}.{ending}")]);
            if self.project.tree().has(&file) {
                return self.value_in(&file, &[key]);
            }
        }
        Value::Nothing
    }

    fn value_in(&self, file: &str, keys: &[&str]) -> Value {
        if !self.project.tree().has(file) {
            return Value::Nothing;
        }
        self.scripts.get(&self.scripts.configuration(file), keys)
    }
}

impl Permalink {
    fn computed(value: Value) -> Self {
        let is_readable = matches!(value, Value::Text(_) | Value::Function(..));
        Self {
            is_imposed: is_readable && !uses(&value, PERMALINK),
            value,
        }
    }

    /// Whether a translation would get another address than its source. Two pages at one address fail the build.
    pub fn tells_translations_apart(&self, suffix: &str) -> bool {
        !self.is_imposed
            || uses(&self.value, "filePathStem")
            || !suffix.is_empty() && uses(&self.value, "fileSlug")
    }
}

/// Whether a template or a function reads a field of this name.
fn uses(value: &Value, field: &str) -> bool {
    match value {
        Value::Text(template) => template.contains(field),
        Value::Function(body, _) => body.expressions().any(|node| reads(node, field)),
        _ => false,
    }
}

fn reads(node: &Node, field: &str) -> bool {
    if let Expression::Member(_, key) = &**node
        && matches!(&**key, Expression::Text(name) if name == field)
    {
        return true;
    }
    node.parts().into_iter().any(|part| reads(part, field))
}
