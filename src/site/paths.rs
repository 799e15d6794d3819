//! Paths inside the repository. They have no leading slash, and the root is the empty string.

const PAGE_EXTENSIONS: [&str; 3] = [".md", ".markdown", ".mdx"];
/// Added to a page's name where only that keeps a generator from building it.
pub const HIDDEN_SUFFIX: &str = ".draft";

/// Joins with `/` and resolves `.` and `..`, never climbing above the root.
pub fn join(parts: &[&str]) -> String {
    let mut names = Vec::new();
    for name in parts.iter().flat_map(|part| part.split('/')) {
        match name {
            "" | "." => {}
            ".." => {
                names.pop();
            }
            name => names.push(name),
        }
    }
    names.join("/")
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folder and each one above it, without the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| Some(parent(folder)))
        .take_while(|folder| !folder.is_empty())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file's name up to its first dot.
pub fn base_name(path: &str) -> &str {
    let name = file_name(path);
    name.split_once('.').map_or(name, |(base, _)| base)
}

/// The part of `path` inside `folder`.
pub fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// Whether any folder on the way has one of these names.
pub fn passes_through(path: &str, folders: &[&str]) -> bool {
    path.split('/').any(|name| folders.contains(&name))
}

/// The way from the folder of the file `from` to `to`, starting with `./` or `../`.
pub fn relative(from: &str, to: &str) -> String {
    let mut folder = parent(from);
    let mut way_up = String::new();
    loop {
        if let Some(way_down) = inside(to, folder) {
            let start = if way_up.is_empty() { "./" } else { &way_up };
            return format!("{start}{way_down}");
        }
        folder = parent(folder);
        way_up.push_str("../");
    }
}

/// `None` for a file that is not Markdown.
pub fn split_extension(path: &str) -> Option<(&str, &'static str)> {
    for extension in PAGE_EXTENSIONS {
        if let Some(stem) = path.strip_suffix(extension) {
            return Some((stem, extension));
        }
    }
    None
}

pub fn is_markdown(path: &str) -> bool {
    split_extension(path).is_some()
}

/// Without a Markdown extension, if it has one.
pub fn stem(path: &str) -> &str {
    split_extension(path).map_or(path, |(stem, _)| stem)
}

/// The path that a page has while it is not hidden.
pub fn shown(path: &str) -> &str {
    path.strip_suffix(HIDDEN_SUFFIX).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joined_path_stays_in_the_repository() {
        let cases = [
            (["a/", "/b"], "a/b"),
            (["a/b", "../c"], "a/c"),
            ([".", "../../x"], "x"),
            (["", ""], ""),
        ];
        for (parts, expected) in cases {
            assert_eq!(join(&parts), expected);
        }
    }

    #[test]
    fn a_relative_path_leads_back_to_its_file() {
        let cases = [
            ("a/x.md", "a/y.md", "./y.md"),
            ("en/a/x.md", "a/y.md", "../../a/y.md"),
            ("x.md", "a/y.md", "./a/y.md"),
            ("ab/x.md", "abc/y.md", "../abc/y.md"),
        ];
        for (from, to, expected) in cases {
            assert_eq!(relative(from, to), expected);
            assert_eq!(join(&[parent(from), expected]), to);
        }
    }
}
