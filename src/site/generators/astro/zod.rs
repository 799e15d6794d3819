//! A Zod schema, from the chain of calls that builds it.

use crate::site::generators::schema::{Bounds, Field, Schema, Shape, UnknownKeys};
use crate::site::generators::script::reader::Scripts;
use crate::site::generators::script::value::Value;

/// A schema may hold itself. Deeper than this, anything is allowed.
const NESTING: usize = 6;

/// One key's rule.
struct Rule {
    shape: Shape,
    is_required: bool,
}

struct Zod<'s, 'p> {
    scripts: &'s Scripts<'p>,
    depth: usize,
}

/// What cannot be read demands nothing.
pub fn schema(scripts: &Scripts, written: &Value) -> Schema {
    let built = match written {
        Value::Function(..) => scripts.call(written, vec![Value::Outside("context".into())]),
        other => other.clone(),
    };
    let zod = Zod { scripts, depth: 0 };
    match zod.rule(&built).shape.alternatives().first() {
        Some(Shape::Table(schema)) => schema.clone(),
        _ => Schema::default(),
    }
}

impl Zod<'_, '_> {
    fn rule(&self, value: &Value) -> Rule {
        let Value::Call(callee, arguments) = value else {
            return Rule::unknown();
        };
        let name = callee.name().unwrap_or_default();
        match &**callee {
            _ if self.depth > NESTING => Rule::unknown(),
            Value::Member(object, _) if matches!(**object, Value::Call(..)) => {
                self.refined(self.rule(object), name, arguments)
            }
            Value::Member(object, _) if object.name() == Some("coerce") => {
                Rule::of(Shape::Anything)
            }
            Value::Member(object, _) if object.name() == Some("iso") && name == "date" => {
                Rule::of(Shape::Day)
            }
            _ => self.basic(name, arguments),
        }
    }

    fn inner(&self, value: &Value) -> Rule {
        let deeper = Zod {
            depth: self.depth + 1,
            ..*self
        };
        deeper.rule(value)
    }

    /// Such as `z.string()`.
    fn basic(&self, name: &str, arguments: &[Value]) -> Rule {
        let first = arguments.first().unwrap_or(&Value::Nothing);
        Rule::of(match name {
            "string" | "url" | "email" | "reference" => Shape::Text(Bounds::default()),
            "datetime" => self.timestamp(first),
            "date" => Shape::Date,
            "number" | "int" => Shape::Number,
            "boolean" => Shape::Flag,
            "image" => Shape::Image,
            "enum" | "literal" => choices(first),
            "array" => Shape::List(Box::new(self.inner(first).shape), Bounds::default()),
            "object" => self.table(first, UnknownKeys::Dropped),
            "strictObject" => self.table(first, UnknownKeys::Refused),
            "looseObject" => self.table(first, UnknownKeys::Kept),
            "optional" | "nullish" | "nullable" => {
                return self.refined(self.inner(first), name, &[]);
            }
            "union" | "discriminatedUnion" => {
                let options = arguments.last().map_or(&[][..], Value::items);
                return Rule::either(options.iter().map(|option| self.inner(option)).collect());
            }
            _ => return Rule::unknown(),
        })
    }

    /// Such as `.max(60)`. A method that is not known leaves the rule as it is.
    fn refined(&self, mut rule: Rule, method: &str, arguments: &[Value]) -> Rule {
        let first = arguments.first().unwrap_or(&Value::Nothing);
        let count = first.number().map(|number| number as usize);
        match (method, &mut rule.shape) {
            ("optional" | "nullish" | "default" | "prefault", _) => rule.is_required = false,
            ("catch", _) => return Rule::unknown(),
            ("or", _) => return Rule::either(vec![rule, self.inner(first)]),
            ("array", item) => {
                return Rule::of(Shape::List(Box::new(item.clone()), Bounds::default()));
            }
            ("min", Shape::Text(bounds) | Shape::List(_, bounds)) => {
                bounds.least = count.unwrap_or(0)
            }
            ("max", Shape::Text(bounds) | Shape::List(_, bounds)) => bounds.most = count,
            ("nonempty", Shape::Text(bounds) | Shape::List(_, bounds)) => bounds.least = 1,
            ("length", Shape::Text(bounds) | Shape::List(_, bounds)) => {
                bounds.least = count.unwrap_or(0);
                bounds.most = count;
            }
            ("datetime", Shape::Text(_)) => rule.shape = self.timestamp(first),
            ("date", Shape::Text(_)) => rule.shape = Shape::Day,
            (_, Shape::Table(schema)) => self.refine_table(schema, method, first),
            _ => {}
        }
        rule
    }

    fn refine_table(&self, schema: &mut Schema, method: &str, argument: &Value) {
        let is_named =
            |field: &Field| self.scripts.get(argument, &[&field.key]).truth() == Some(true);
        match method {
            "strict" => schema.unknown_keys = UnknownKeys::Refused,
            "passthrough" | "loose" | "catchall" => schema.unknown_keys = UnknownKeys::Kept,
            "pick" => schema.fields.retain(is_named),
            "omit" => schema.fields.retain(|field| !is_named(field)),
            "partial" => {
                for field in &mut schema.fields {
                    if argument.is_nothing() || is_named(field) {
                        field.is_required = false;
                    }
                }
            }
            "extend" | "safeExtend" | "merge" | "and" => {
                let added = match self.inner(argument).shape {
                    Shape::Table(other) => other.fields,
                    _ => self.fields(argument),
                };
                schema
                    .fields
                    .retain(|own| added.iter().all(|new| new.key != own.key));
                schema.fields.extend(added);
            }
            _ => {}
        }
    }

    fn table(&self, written: &Value, unknown_keys: UnknownKeys) -> Shape {
        Shape::Table(Schema {
            fields: self.fields(written),
            unknown_keys,
        })
    }

    fn fields(&self, written: &Value) -> Vec<Field> {
        let mut fields = Vec::new();
        for (key, value) in self.scripts.entries(written) {
            let Rule { shape, is_required } = self.inner(&value);
            fields.push(Field {
                key,
                is_required,
                shape,
            });
        }
        fields
    }

    fn timestamp(&self, options: &Value) -> Shape {
        Shape::Timestamp {
            has_offset: self.scripts.get(options, &["offset"]).truth() == Some(true),
        }
    }
}

impl Rule {
    fn of(shape: Shape) -> Self {
        Self {
            shape,
            is_required: true,
        }
    }

    fn unknown() -> Self {
        Self {
            shape: Shape::Anything,
            is_required: false,
        }
    }

    fn either(options: Vec<Self>) -> Self {
        let mut shapes = Vec::new();
        for option in &options {
            shapes.extend_from_slice(option.shape.alternatives());
        }
        let mut choices = Vec::new();
        for shape in &shapes {
            if let Shape::OneOf(own) = shape {
                choices.extend_from_slice(own);
            }
        }
        let are_all_choices = shapes.iter().all(|shape| matches!(shape, Shape::OneOf(_)));
        Self {
            is_required: options.iter().all(|option| option.is_required),
            shape: match options.len() {
                0 => Shape::Anything,
                _ if are_all_choices => Shape::OneOf(choices),
                _ => Shape::Either(shapes),
            },
        }
    }
}

fn choices(written: &Value) -> Shape {
    let literals: Option<Vec<_>> = written.items().iter().map(Value::literal).collect();
    literals.map_or(Shape::Anything, Shape::OneOf)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::generators::project::tests::with_project;

    fn read(expression: &str) -> Schema {
        let script = format!(
            "import {{ z }} from 'astro/zod'; const short = z.string().max(9); const KINDS = ['x', 'y'] as const;
             export default {expression}"
        );
        with_project(&[("a.ts", &script)], |project| {
            let scripts = Scripts::new(project);
            schema(&scripts, &scripts.export("a.ts", "default"))
        })
    }

    #[test]
    fn a_field_has_its_shape_and_is_required_unless_it_says_otherwise() {
        let short = Shape::Text(Bounds {
            least: 0,
            most: Some(9),
        });
        let kinds = Shape::OneOf(vec!["x".into(), "y".into()]);
        let cases = [
            ("short.refine((s) => s.endsWith('.'))", true, short.clone()),
            ("z.optional(image())", false, Shape::Image),
            ("z.enum(KINDS).default('x')", false, kinds.clone()),
            ("z.union([z.literal('x'), z.literal('y')])", true, kinds),
            (
                "short.or(z.date()).transform(f)",
                true,
                Shape::Either(vec![short.clone(), Shape::Date]),
            ),
            (
                "z.array(short).min(2)",
                true,
                Shape::List(
                    Box::new(short),
                    Bounds {
                        least: 2,
                        most: None,
                    },
                ),
            ),
            (
                "z.iso.datetime({ offset: true })",
                true,
                Shape::Timestamp { has_offset: true },
            ),
            ("z.iso.date()", true, Shape::Day),
            ("z.coerce.date()", true, Shape::Anything),
            ("fromAPackage()", false, Shape::Anything),
        ];
        for (written, is_required, shape) in cases {
            let schema = read(&format!("({{ image }}) => z.object({{ a: {written} }})"));
            let expected = Field {
                key: "a".into(),
                is_required,
                shape,
            };
            assert_eq!(schema.fields, [expected], "{written}");
        }
    }

    #[test]
    fn the_keys_of_an_optional_table_are_not_the_posts_own() {
        let schema = read(
            "z.object({ title: short, gone: short }).omit({ gone: true })
              .extend({ cover: z.object({ alt: short }).optional() }).strict()",
        );
        let required = ["title", "gone", "cover", "alt"].map(|key| schema.requires(key));
        assert_eq!(required, [true, false, false, false]);
        assert!(!schema.allows("other"));
    }
}
