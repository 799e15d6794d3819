//! Taking one change out of a file that has changed again since.

use crate::site::text::diff;
use similar::DiffTag;

/// A shorter line, such as a blank one or a fence, can turn up anywhere by chance.
const DISTINCTIVE_LINE_BYTES: usize = 9;

/// Takes the change from `before` to `after` out of `now`. `None` if a line that it added has changed since.
///
/// Unlike a three-way merge, a later change to the neighbouring line is no clash: index rows are always neighbours.
pub fn reverse(before: &str, after: &str, now: &str) -> Option<String> {
    let before: Vec<_> = before.split_inclusive('\n').collect();
    let after: Vec<_> = after.split_inclusive('\n').collect();
    let now: Vec<_> = now.split_inclusive('\n').collect();
    let positions_now = surviving_positions(&after, &now);
    let mut lines: Vec<_> = now.iter().map(|line| line.to_string()).collect();
    // Gives lines that return at the end something to stand in front of.
    lines.push(String::new());
    for (tag, added, removed) in diff::compare(&after, &before) {
        let removed = &before[removed];
        if tag == DiffTag::Equal || added.is_empty() && is_back_already(removed, &now) {
            continue;
        }
        for position in &positions_now[added.clone()] {
            lines[(*position)?].clear();
        }
        lines[place_now(&positions_now, added.start)].insert_str(0, &removed.concat());
    }
    Some(lines.concat())
}

/// For each line of `old`, where it is in `new`.
fn surviving_positions(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let mut positions = vec![None; old.len()];
    for (tag, old_run, new_run) in diff::compare(old, new) {
        if tag == DiffTag::Equal {
            for (old_position, new_position) in old_run.zip(new_run) {
                positions[old_position] = Some(new_position);
            }
        }
    }
    positions
}

/// Where that line is now, or else just after the last line before it that is still there.
fn place_now(positions_now: &[Option<usize>], line: usize) -> usize {
    if let Some(Some(position)) = positions_now.get(line) {
        return *position;
    }
    positions_now[..line]
        .iter()
        .rev()
        .flatten()
        .next()
        .map_or(0, |previous| previous + 1)
}

fn is_back_already(removed: &[&str], now: &[&str]) -> bool {
    let is_distinctive = removed
        .iter()
        .any(|line| line.len() >= DISTINCTIVE_LINE_BYTES);
    is_distinctive && now.windows(removed.len()).any(|window| window == removed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_changes_to_other_lines_stay() {
        let cases = [
            ("a\nc\n", "a\nb\nc\n", "a\nnew\nb\nc\n", Some("a\nnew\nc\n")),
            ("a\nb\nc\n", "a\nc\n", "new\na\nc\n", Some("new\na\nb\nc\n")),
            ("a\nb\n", "a\n", "new\na\n", Some("new\na\nb\n")),
            (
                "a\nthe long row\n",
                "a\n",
                "the long row\na\n",
                Some("the long row\na\n"),
            ),
            ("a\nc\n", "a\nb\nc\n", "a\nB\nc\n", None),
        ];
        for (before, after, now, expected) in cases {
            assert_eq!(reverse(before, after, now).as_deref(), expected);
        }
    }
}
