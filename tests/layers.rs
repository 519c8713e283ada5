//! No modules import one another in a circle, at any depth, and csp-core's form layers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use syn::visit::{self, Visit};
use syn::{Ident, ItemMod, ItemUse, UseTree, Visibility};

/// A path from the crate's root.
type Route = Vec<String>;

/// For each module, the others that it uses.
type Uses = BTreeMap<Route, BTreeSet<Route>>;

/// One file.
#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// The paths that its code names, as they are written.
    mentions: Vec<Route>,
    /// What it imports, by the name that it gives to that. Its children may get it from there.
    imports: BTreeMap<String, Route>,
}

/// One leaf of a `use`.
struct Import {
    name: String,
    route: Route,
}

fn imports(tree: &UseTree) -> Vec<Import> {
    let leaf = |name: &Ident, original: &Ident| {
        vec![Import { name: name.to_string(), route: vec![original.to_string()] }]
    };
    match tree {
        UseTree::Name(plain) => leaf(&plain.ident, &plain.ident),
        UseTree::Rename(renamed) => leaf(&renamed.rename, &renamed.ident),
        UseTree::Glob(_) => vec![Import { name: "*".into(), route: Route::new() }],
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(path) => {
            let mut below = imports(&path.tree);
            for import in &mut below {
                import.route.insert(0, path.ident.to_string());
            }
            below
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        // A module with a body is a file's tests or its seal.
        if item.content.is_none() {
            self.children.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        // To pass a name on is not to use it.
        let is_passed_on = !matches!(item.vis, Visibility::Inherited);
        for Import { name, route } in imports(&item.tree) {
            if !is_passed_on {
                self.mentions.push(route.clone());
            }
            self.imports.insert(name, route);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            let route = path.segments.iter().map(|segment| segment.ident.to_string());
            self.mentions.push(route.collect());
        }
        visit::visit_path(self, path);
    }
}

struct Crate {
    modules: BTreeMap<Route, Module>,
}

/// Read once for all the tests, since that takes a second.
static CORE: LazyLock<Crate> = LazyLock::new(|| Crate::read("crates/csp-core/src/lib.rs"));

impl Crate {
    fn read(root: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
        let mut modules = BTreeMap::new();
        let mut waiting = vec![Route::new()];
        while let Some(route) = waiting.pop() {
            let stem = root.with_file_name(route.join("/"));
            let files = [stem.with_extension("rs"), stem.join("mod.rs"), root.clone()];
            let text = files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap();
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&text).unwrap());

            for child in &module.children {
                let mut route_of_child = route.clone();
                route_of_child.push(child.clone());
                waiting.push(route_of_child);
            }
            modules.insert(route, module);
        }
        Self { modules }
    }

    /// The module that defines what a path names. `None` for another crate's.
    fn home(&self, from: &[String], path: &[String]) -> Option<Route> {
        let mut at = from.to_vec();
        for (position, name) in path.iter().enumerate() {
            let module = &self.modules[&at];
            match (name.as_str(), module.imports.get(name)) {
                ("crate", _) => at.clear(),
                ("super", _) => {
                    at.pop();
                }
                ("self", _) => {}
                _ if module.children.contains(name) => at.push(name.clone()),
                (_, Some(import)) if import[0] != *name => {
                    return self.home(&at, &[import, &path[position + 1..]].concat());
                }
                _ if position == 0 => return None,
                _ => break,
            }
        }
        Some(at)
    }

    fn uses(&self) -> Uses {
        let mut uses = Uses::new();
        for (route, module) in &self.modules {
            let homes = module.mentions.iter().filter_map(|path| self.home(route, path));
            uses.insert(route.clone(), homes.filter(|home| home != route).collect());
        }
        uses
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Dependency {
    user: String,
    used: String,
}

/// The dependencies that are part of a circle, between modules cut to a depth.
fn circles(uses: &Uses, depth: usize) -> BTreeSet<Dependency> {
    let name = |route: &Route| route[..route.len().min(depth)].join("::");
    let mut graph = BTreeMap::<String, BTreeSet<String>>::new();
    for (user, used) in uses {
        graph.entry(name(user)).or_default().extend(used.iter().map(name));
    }

    let mut circles = BTreeSet::new();
    for (user, all_used) in &graph {
        for used in all_used {
            if used != user && leads_to(&graph, used, user) {
                circles.insert(Dependency { user: user.clone(), used: used.clone() });
            }
        }
    }
    circles
}

fn leads_to(graph: &BTreeMap<String, BTreeSet<String>>, from: &str, to: &str) -> bool {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![from];
    while let Some(user) = waiting.pop() {
        for used in &graph[user] {
            let is_new = reached.insert(used.as_str());
            if is_new {
                waiting.push(used);
            }
        }
    }
    reached.contains(to)
}

#[test]
fn each_layer_of_csp_core_uses_only_those_declared_before_it() {
    let layers = &CORE.modules[&Route::new()].children;
    let rank = |route: &Route| layers.iter().position(|layer| Some(layer) == route.first());
    for (user, used) in CORE.uses() {
        let later = used.iter().find(|used| rank(used) > rank(&user));
        assert_eq!(later, None, "is used by {user:?}");
    }
}

#[track_caller]
fn assert_no_circle(name: &str, uses: &Uses) {
    assert!(uses.values().any(|used| !used.is_empty()), "{name}");
    let mut found = BTreeSet::new();
    for depth in 1..=4 {
        for Dependency { user, used } in circles(uses, depth) {
            found.insert(format!("{user} uses {used}"));
        }
    }
    assert!(found.is_empty(), "{name}: {found:#?}");
}

#[test]
fn no_modules_of_csp_core_form_a_circle() {
    assert_no_circle("csp-core", &CORE.uses());
}

#[test]
fn no_modules_of_the_other_crates_form_a_circle() {
    for root in [
        "crates/csp-tree/src/lib.rs",
        "crates/csp-flatzinc/src/lib.rs",
        "crates/csp-flatzinc/src/bin/fzn-csp/main.rs",
        "crates/queens/src/lib.rs",
        "crates/queens/src/bin/queens/main.rs",
    ] {
        assert_no_circle(root, &Crate::read(root).uses());
    }
}

#[test]
fn a_circle_is_found() {
    let mut uses = CORE.uses();
    let route = |path: &str| Route::from_iter(path.split("::").map(String::from));
    assert!(uses[&route("flatten::logic")].contains(&route("model::syntax")));

    uses.get_mut(&route("model::syntax")).unwrap().insert(route("flatten::logic"));
    let added = Dependency { user: "model::syntax".into(), used: "flatten::logic".into() };
    assert!(circles(&uses, 2).contains(&added));
}
