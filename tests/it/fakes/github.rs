//! GitHub's REST and GraphQL routes for one repository.

use super::git::{Commit, Git};
use super::wire::{Reply, Request};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::LazyLock;

pub const TOKEN: &str = "github_pat_fake0Token1For2The3Tests4Only";
const URL: &str = "https://api.github.com/repos/owner/blog";
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(f\d+): object\((oid|expression): "([^"]*)"\)"#).unwrap());

#[derive(Default)]
pub struct GitHub {
    pub git: Git,
    /// The conclusion of each commit's deploy, or `running`. Other commits have no run.
    pub builds: HashMap<String, &'static str>,
    /// The state that a host has set on every commit.
    pub host_status: Option<&'static str>,
    /// The conclusion of a spell check on every commit.
    pub linter: Option<&'static str>,
    pub can_read_actions: bool,
    /// The account may still push, and says so.
    pub is_token_read_only: bool,
    pub token_expiry: Option<&'static str>,
    /// A read follows the move, and a write is redirected.
    pub moved_to: Option<&'static str>,
    pub symbolic_links: Vec<&'static str>,
    pub is_protected: bool,
    pub is_empty: bool,
    pub is_revoked: bool,
    /// Recursive listings with more entries than this are cut short.
    pub listing_limit: Option<usize>,
}

impl GitHub {
    pub fn answer(&mut self, request: &Request) -> Reply {
        if self.is_revoked || !request.header("authorization").ends_with(TOKEN) {
            return refusal(401, "Bad credentials");
        }
        let body = request.json();
        let route: Vec<_> = request
            .path
            .trim_start_matches("/repos/owner/blog")
            .split('/')
            .skip(1)
            .collect();
        match (request.method.as_str(), &route[..]) {
            ("POST", ["graphql"]) => Reply::ok(
                json!({ "data": { "repository": self.query(body["query"].as_str().unwrap()) } }),
            ),
            ("POST", _) if self.is_token_read_only => {
                refusal(403, "Resource not accessible by personal access token")
            }
            ("POST", _) if self.moved_to.is_some() => refusal(307, "Moved Permanently"),
            ("GET", []) => {
                let name = self.moved_to.unwrap_or("Owner/Blog");
                let reply =
                    Reply::ok(json!({ "full_name": name, "permissions": { "push": true } }));
                match self.token_expiry {
                    Some(time) => reply.header("github-authentication-token-expiration", time),
                    None => reply,
                }
            }
            ("GET", ["commits", _, "check-runs"]) => {
                let runs = self
                    .linter
                    .map(|conclusion| json!({ "name": "Spell check", "conclusion": conclusion }));
                Reply::ok(json!({ "check_runs": Vec::from_iter(runs) }))
            }
            ("GET", ["commits", _, "status"]) => {
                let status = |state| json!({ "context": "Vercel", "state": state, "target_url": "https://vercel.example/7" });
                Reply::ok(
                    json!({ "state": "pending", "statuses": Vec::from_iter(self.host_status.map(status)) }),
                )
            }
            ("GET", ["rules", ..]) => Reply::ok(if self.is_protected {
                json!([{ "type": "pull_request" }])
            } else {
                json!([])
            }),
            ("GET", ["git", "trees", id]) => {
                Reply::ok(self.list(id, request.query.contains("recursive")))
            }
            ("GET", ["git", "blobs", id]) => {
                let blob = &self.git.blobs[*id];
                Reply::ok(json!({
                    "sha": id, "node_id": id, "url": URL, "size": blob.len(),
                    "encoding": "base64", "content": BASE64_STANDARD.encode(blob),
                }))
            }
            ("GET", ["git", "commits", id]) => self
                .git
                .commits
                .get(*id)
                .map_or(refusal(404, "Not Found"), |commit| Reply::ok(wire(commit))),
            ("GET", ["compare", range]) => {
                let (base, head) = range.split_once("...").unwrap();
                let commits = self.git.between(base, head);
                let page = request
                    .query
                    .rsplit('=')
                    .next()
                    .unwrap()
                    .parse::<usize>()
                    .unwrap()
                    - 1;
                let listed: Vec<_> = commits
                    .iter()
                    .rev()
                    .skip(page * 100)
                    .take(100)
                    .map(wire)
                    .collect();
                Reply::ok(json!({ "total_commits": commits.len(), "commits": listed }))
            }
            ("GET", ["actions", "runs"]) if !self.can_read_actions => {
                refusal(403, "Resource not accessible by personal access token")
            }
            ("GET", ["actions", "runs"]) => {
                let run = |state: &str| {
                    let (status, conclusion) = if state == "running" {
                        ("in_progress", None)
                    } else {
                        ("completed", Some(state))
                    };
                    json!({ "name": "Deploy", "status": status, "conclusion": conclusion, "html_url": "https://github.com/owner/blog/actions/runs/7" })
                };
                let runs: Vec<_> = self
                    .builds
                    .iter()
                    .filter(|(commit, _)| request.query.contains(*commit))
                    .map(|(_, state)| run(state))
                    .collect();
                Reply::ok(json!({ "workflow_runs": runs }))
            }
            ("POST", ["git", "blobs"]) => created(
                self.git.add_blob(
                    BASE64_STANDARD
                        .decode(body["content"].as_str().unwrap())
                        .unwrap(),
                ),
            ),
            ("POST", ["git", "trees"]) => self.add_tree(&body),
            ("POST", ["git", "commits"]) => {
                let parent = body["parents"][0].as_str().map(str::to_owned);
                let id = self.git.add_commit(
                    body["tree"].as_str().unwrap(),
                    parent,
                    body["message"].as_str().unwrap(),
                );
                Reply::json(201, wire(&self.git.commits[&id]))
            }
            ("PATCH", _) if self.is_protected => refusal(
                422,
                "Repository rule violations found\n\nChanges must be made through a pull request.",
            ),
            ("PATCH", ["git", "refs", "heads", "main"]) => {
                assert_eq!(body["force"], false);
                if self.git.fast_forward(body["sha"].as_str().unwrap()) {
                    let object = json!({ "type": "commit", "sha": body["sha"], "url": URL });
                    Reply::ok(
                        json!({ "ref": "refs/heads/main", "node_id": "1", "url": URL, "object": object }),
                    )
                } else {
                    refusal(422, "Update is not a fast forward")
                }
            }
            _ => refusal(404, "Not Found"),
        }
    }

    fn query(&self, query: &str) -> Value {
        if self.is_empty {
            return json!({ "isEmpty": true, "branch": null });
        }
        let head = &self.git.commits[&self.git.head];
        let mut found = json!({ "isEmpty": false, "branch": { "name": "main", "target": { "oid": head.id, "tree": { "oid": head.tree } } } });
        for (_, [alias, by, name]) in FIELD.captures_iter(query).map(|field| field.extract()) {
            let id = if by == "oid" {
                Some(name)
            } else {
                self.git
                    .listing()
                    .get(name.split_once(':').unwrap().1)
                    .map(String::as_str)
            };
            found[alias] = id.and_then(|id| self.git.blobs.get(id)).map_or(
                Value::Null,
                |blob| json!({ "text": String::from_utf8_lossy(blob) }),
            );
        }
        found
    }

    /// A folder's id is its tree's id and its path in hex.
    fn list(&self, id: &str, is_recursive: bool) -> Value {
        let id = match id {
            "HEAD" | "main" => &self.git.commits[&self.git.head].tree,
            id => id,
        };
        let (tree, folder) = id.split_once('-').unwrap_or((id, ""));
        let folder = String::from_utf8(hex::decode(folder).unwrap()).unwrap();
        let executable = self.git.executable.get(tree).cloned().unwrap_or_default();
        let mode = |path: &str| {
            if self.symbolic_links.contains(&path) {
                "120000"
            } else if executable.contains(&format!("{folder}{path}")) {
                "100755"
            } else {
                "100644"
            }
        };
        let mut entries = Vec::new();
        for (path, blob) in self.git.trees[tree]
            .iter()
            .filter_map(|(path, blob)| Some((path.strip_prefix(&folder)?, blob)))
        {
            entries.push(match path.split_once('/').filter(|_| !is_recursive) {
                Some((name, _)) => json!({ "path": name, "mode": "040000", "type": "tree", "sha": format!("{tree}-{}", hex::encode(format!("{folder}{name}/"))) }),
                None => json!({ "path": path, "mode": mode(path), "type": "blob", "sha": blob, "size": self.git.blobs[blob].len() }),
            });
        }
        entries.dedup();
        let limit = self
            .listing_limit
            .filter(|limit| is_recursive && entries.len() > *limit);
        entries.truncate(limit.unwrap_or(usize::MAX));
        json!({ "sha": id, "url": URL, "tree": entries, "truncated": limit.is_some() })
    }

    fn add_tree(&mut self, body: &Value) -> Reply {
        let mut listing = self.git.trees[body["base_tree"].as_str().unwrap()].clone();
        let mut executable = self
            .git
            .executable
            .get(body["base_tree"].as_str().unwrap())
            .cloned()
            .unwrap_or_default();
        for entry in body["tree"].as_array().unwrap() {
            let path = entry["path"].as_str().unwrap().to_owned();
            executable.remove(&path);
            if entry["mode"] == "100755" && entry.get("sha") != Some(&Value::Null) {
                executable.insert(path.clone());
            }
            match (entry["content"].as_str(), entry.get("sha")) {
                (Some(content), None) => {
                    listing.insert(path, self.git.add_blob(content.into()));
                }
                (None, Some(Value::String(id))) if self.git.blobs.contains_key(id) => {
                    drop(listing.insert(path, id.clone()));
                }
                (None, Some(Value::Null)) if listing.remove(&path).is_some() => {}
                _ => return refusal(422, "GitRPC::BadObjectState"),
            }
        }
        let tree = self.git.add_tree(listing);
        self.git.executable.insert(tree.clone(), executable);
        created(tree)
    }
}

fn wire(commit: &Commit) -> Value {
    let inner = json!({ "message": commit.message, "tree": { "sha": commit.tree, "url": URL } });
    let parents: Vec<_> = commit
        .parent
        .iter()
        .map(|parent| json!({ "sha": parent }))
        .collect();
    json!({
        "sha": commit.id, "node_id": commit.id, "url": URL, "html_url": URL, "parents": parents,
        "author": { "name": "Owner" }, "committer": { "name": "Owner" },
        "verification": { "verified": false, "reason": "unsigned" },
        "message": inner["message"], "tree": inner["tree"], "commit": inner,
    })
}

fn created(id: String) -> Reply {
    Reply::json(201, json!({ "sha": id, "url": URL }))
}

fn refusal(status: u16, message: &str) -> Reply {
    Reply::json(status, json!({ "message": message }))
}
