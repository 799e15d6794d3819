//! From a script's text to its bindings, through the oxc parser.

use super::syntax::{Body, DEFAULT_EXPORT, EVERY_EXPORT, Expression, Import, Node};
use oxc_allocator::Allocator;
use oxc_ast::ast::{self, BindingPattern, Expression as Js};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
use oxc_syntax::scope::ScopeFlags;
use regex::regex;
use std::rc::Rc;

/// Gathers one body. It does not enter the functions inside.
#[derive(Default)]
struct Gatherer {
    body: Body,
    assigned: Vec<String>,
}

/// `None` if the text does not parse. The path tells the kind of script.
pub fn module(path: &str, text: &str) -> Option<Body> {
    let source = script_in(path, text);
    let kind = SourceType::ts().with_jsx(path.ends_with('x'));
    // The script of an Astro page may return early.
    let options = ParseOptions {
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, &source, kind)
        .with_options(options)
        .parse();
    if parsed.panicked {
        return None;
    }
    let mut gatherer = Gatherer::default();
    gatherer.visit_program(&parsed.program);
    Some(gatherer.finish())
}

fn script_in(path: &str, text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    if path.ends_with(".json") {
        return format!("export default {text}");
    }
    if !path.ends_with(".astro") {
        return text.to_owned();
    }
    let fenced = regex!(r"(?ms)^---[ \t]*\r?\n(.*?)^---").captures(text);
    fenced.map(|found| found[1].to_owned()).unwrap_or_default()
}

impl Gatherer {
    /// A variable that is assigned to again has no one value.
    fn finish(mut self) -> Body {
        for name in self.assigned {
            if let Some(value) = self.body.bindings.get_mut(&name) {
                *value = Rc::new(Expression::Other(vec![value.clone()]));
            }
        }
        self.body
    }

    fn bind(&mut self, pattern: &BindingPattern, value: Node) {
        match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                self.body
                    .bindings
                    .insert(identifier.name.to_string(), value);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let key = property.key.static_name().unwrap_or_default();
                    let member = Expression::Member(value.clone(), text(&key));
                    self.bind(&property.value, Rc::new(member));
                }
                if let Some(rest) = &object.rest {
                    self.bind(&rest.argument, value);
                }
            }
            BindingPattern::ArrayPattern(array) => {
                for (position, element) in array.elements.iter().enumerate() {
                    let index = Rc::new(Expression::Number(position as f64));
                    if let Some(element) = element {
                        self.bind(element, Rc::new(Expression::Member(value.clone(), index)));
                    }
                }
                if let Some(rest) = &array.rest {
                    self.bind(&rest.argument, Rc::new(Expression::Other(vec![value])));
                }
            }
            BindingPattern::AssignmentPattern(with_default) => {
                let either = Expression::Fallback(value, lower(&with_default.right));
                self.bind(&with_default.left, Rc::new(either));
            }
        }
    }

    fn bind_parameters(&mut self, parameters: &ast::FormalParameters) {
        for (position, parameter) in parameters.items.iter().enumerate() {
            let mut value = Rc::new(Expression::Argument(position));
            if let Some(default) = &parameter.initializer {
                value = Rc::new(Expression::Fallback(value, lower(default)));
            }
            self.bind(&parameter.pattern, value);
        }
    }

    /// CommonJS exports by assigning.
    fn assign(&mut self, assignment: &ast::AssignmentExpression) {
        if let ast::AssignmentTarget::AssignmentTargetIdentifier(variable) = &assignment.left {
            self.assigned.push(variable.name.to_string());
        }
        let Some(target) = assignment.left.as_member_expression() else {
            return;
        };
        let owner = target.object();
        let value = lower(&assignment.right);
        if target.is_specific_member_access("module", "exports") {
            self.body.bindings.insert(DEFAULT_EXPORT.into(), value);
        } else if let Some(name) = target.static_property_name()
            && (owner.is_specific_id("exports")
                || owner.is_specific_member_access("module", "exports"))
        {
            let binding = format!("exports.{name}");
            self.body.bindings.insert(binding.clone(), value);
            self.body.renamed.insert(name.to_owned(), binding);
        }
    }

    fn import(&mut self, local: &str, source: &str, name: &str) {
        let import = Import {
            source: source.to_owned(),
            name: name.to_owned(),
        };
        self.body.imports.insert(local.to_owned(), import);
    }
}

impl<'a> Visit<'a> for Gatherer {
    fn visit_expression(&mut self, expression: &Js<'a>) {
        if let Js::AssignmentExpression(assignment) = expression {
            self.assign(assignment);
        }
        self.body.others.push(lower(expression));
    }

    fn visit_variable_declarator(&mut self, declarator: &ast::VariableDeclarator<'a>) {
        let value = match &declarator.init {
            Some(value) if let Some(source) = required_file(value) => {
                // No variable can be named like a path.
                self.import(source, source, DEFAULT_EXPORT);
                Rc::new(Expression::Name(source.to_owned()))
            }
            Some(value) => lower(value),
            None => Rc::new(Expression::Other(Vec::new())),
        };
        self.bind(&declarator.id, value);
    }

    fn visit_function(&mut self, declared: &ast::Function<'a>, _: ScopeFlags) {
        if let Some(identifier) = &declared.id {
            let value = Rc::new(function(declared));
            self.body
                .bindings
                .insert(identifier.name.to_string(), value);
        }
    }

    fn visit_return_statement(&mut self, statement: &ast::ReturnStatement<'a>) {
        self.body
            .results
            .extend(statement.argument.as_ref().map(lower));
    }

    fn visit_import_declaration(&mut self, declaration: &ast::ImportDeclaration<'a>) {
        use ast::ImportDeclarationSpecifier as Specifier;
        for specifier in declaration.specifiers.iter().flatten() {
            let name = match specifier {
                Specifier::ImportSpecifier(named) => named.imported.name().to_string(),
                Specifier::ImportDefaultSpecifier(_) => DEFAULT_EXPORT.to_owned(),
                Specifier::ImportNamespaceSpecifier(_) => EVERY_EXPORT.to_owned(),
            };
            self.import(&specifier.local().name, &declaration.source.value, &name);
        }
    }

    fn visit_export_default_declaration(&mut self, export: &ast::ExportDefaultDeclaration<'a>) {
        let value = match &export.declaration {
            ast::ExportDefaultDeclarationKind::FunctionDeclaration(declared) => {
                Some(Rc::new(function(declared)))
            }
            other => other.as_expression().map(lower),
        };
        if let Some(value) = value {
            self.body.bindings.insert(DEFAULT_EXPORT.into(), value);
        }
    }

    fn visit_export_named_declaration(&mut self, export: &ast::ExportNamedDeclaration<'a>) {
        for specifier in &export.specifiers {
            self.body.renamed.insert(
                specifier.exported.name().to_string(),
                specifier.local.name().to_string(),
            );
        }
    }

    fn visit_export_from_declaration(&mut self, export: &ast::ExportFromDeclaration<'a>) {
        for specifier in &export.specifiers {
            self.import(
                &specifier.exported.name(),
                &export.source.value,
                &specifier.local.name(),
            );
        }
    }

    fn visit_export_all_declaration(&mut self, export: &ast::ExportAllDeclaration<'a>) {
        self.body.passed_on.push(export.source.value.to_string());
    }
}

/// The path in `require('./x')`.
fn required_file<'e>(written: &'e Js) -> Option<&'e str> {
    let Js::CallExpression(called) = written else {
        return None;
    };
    let source = called.common_js_require()?.value.as_str();
    source.starts_with('.').then_some(source)
}

fn lower(written: &Js) -> Node {
    let expression = match written.get_inner_expression() {
        Js::StringLiteral(literal) => return text(&literal.value),
        Js::AwaitExpression(awaited) => return lower(&awaited.argument),
        Js::NumericLiteral(literal) => Expression::Number(literal.value),
        Js::BooleanLiteral(literal) => Expression::Flag(literal.value),
        Js::NullLiteral(_) => Expression::Nothing,
        Js::Identifier(identifier) if identifier.name == "undefined" => Expression::Nothing,
        Js::Identifier(identifier) => Expression::Name(identifier.name.to_string()),
        Js::ImportMeta(_) => Expression::Name("import.meta".into()),
        Js::TemplateLiteral(literal) => template(literal),
        Js::ArrayExpression(array) => list(array),
        Js::ObjectExpression(object) => table(object),
        Js::CallExpression(called) => call(called),
        Js::FunctionExpression(declared) => function(declared),
        Js::ArrowFunctionExpression(declared) => arrow_function(declared),
        Js::LogicalExpression(logical) => either(logical),
        Js::BinaryExpression(binary) => operation(binary),
        Js::ChainExpression(chain) => match &chain.expression {
            ast::ChainElement::CallExpression(called) => call(called),
            ast::ChainElement::TSNonNullExpression(asserted) => return lower(&asserted.expression),
            element => member(element.to_member_expression()),
        },
        Js::UnaryExpression(unary) if unary.operator.is_not() => {
            Expression::Not(lower(&unary.argument))
        }
        Js::ConditionalExpression(conditional) => Expression::Condition {
            test: lower(&conditional.test),
            yes: lower(&conditional.consequent),
            no: lower(&conditional.alternate),
        },
        other => match other.as_member_expression() {
            Some(accessed) => member(accessed),
            None => anything_else(other),
        },
    };
    Rc::new(expression)
}

fn text(value: &str) -> Node {
    Rc::new(Expression::Text(value.to_owned()))
}

fn spread(element: &ast::SpreadElement) -> Node {
    Rc::new(Expression::Spread(lower(&element.argument)))
}

fn template(literal: &ast::TemplateLiteral) -> Expression {
    let mut parts = Vec::new();
    for (position, fixed) in literal.quasis.iter().enumerate() {
        parts.push(text(fixed.value.cooked.as_deref().unwrap_or_default()));
        parts.extend(literal.expressions.get(position).map(lower));
    }
    Expression::Joined(parts)
}

fn list(array: &ast::ArrayExpression) -> Expression {
    let mut items = Vec::new();
    for element in &array.elements {
        match element {
            ast::ArrayExpressionElement::SpreadElement(inner) => items.push(spread(inner)),
            other => items.extend(other.as_expression().map(lower)),
        }
    }
    Expression::List(items)
}

fn table(object: &ast::ObjectExpression) -> Expression {
    let mut fields = Vec::new();
    for property in &object.properties {
        fields.push(match property {
            ast::ObjectPropertyKind::SpreadProperty(inner) => (None, spread(inner)),
            ast::ObjectPropertyKind::ObjectProperty(field) => {
                let key = field.key.static_name().map(|key| key.into_owned());
                (key, lower(&field.value))
            }
        });
    }
    Expression::Table(fields)
}

fn member(accessed: &ast::MemberExpression) -> Expression {
    let key = match accessed {
        ast::MemberExpression::ComputedMemberExpression(computed) => lower(&computed.expression),
        named => text(named.static_property_name().unwrap_or_default()),
    };
    Expression::Member(lower(accessed.object()), key)
}

fn call(called: &ast::CallExpression) -> Expression {
    let mut arguments = Vec::new();
    for argument in &called.arguments {
        match argument {
            ast::Argument::SpreadElement(inner) => arguments.push(spread(inner)),
            other => arguments.extend(other.as_expression().map(lower)),
        }
    }
    Expression::Call(lower(&called.callee), arguments)
}

fn function(declared: &ast::Function) -> Expression {
    let mut gatherer = Gatherer::default();
    gatherer.bind_parameters(&declared.params);
    if let Some(body) = &declared.body {
        gatherer.visit_function_body(body);
    }
    Expression::Function(Rc::new(gatherer.finish()))
}

fn arrow_function(declared: &ast::ArrowFunctionExpression) -> Expression {
    let mut gatherer = Gatherer::default();
    gatherer.bind_parameters(&declared.params);
    match &declared.body {
        ast::ArrowFunctionBody::FunctionBody(body) => gatherer.visit_function_body(body),
        result => gatherer.body.results.push(lower(result.to_expression())),
    }
    Expression::Function(Rc::new(gatherer.finish()))
}

fn either(logical: &ast::LogicalExpression) -> Expression {
    let left = lower(&logical.left);
    let right = lower(&logical.right);
    if !logical.operator.is_and() {
        return Expression::Fallback(left, right);
    }
    Expression::Condition {
        test: left,
        yes: right,
        no: Rc::new(Expression::Flag(false)),
    }
}

fn operation(binary: &ast::BinaryExpression) -> Expression {
    let left = lower(&binary.left);
    let right = lower(&binary.right);
    match binary.operator.as_str() {
        "+" => Expression::Joined(vec![left, right]),
        "==" | "===" => Expression::Equal(left, right),
        "!=" | "!==" => Expression::Not(Rc::new(Expression::Equal(left, right))),
        _ => Expression::Other(vec![left, right]),
    }
}

fn anything_else(written: &Js) -> Expression {
    let mut gatherer = Gatherer::default();
    walk::walk_expression(&mut gatherer, written);
    Expression::Other(gatherer.body.others)
}
