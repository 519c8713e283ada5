//! No modules import one another in a circle, at any depth, and csp-core's form layers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Ident, ItemMod, ItemUse, UseTree, Visibility};

/// A path from the crate's root.
type Route = Vec<String>;

/// One file.
#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// The paths that its code names, as they are written.
    mentions: Vec<Route>,
    /// What it imports, by the name that it gives to that. Its children may get it from there.
    imports: BTreeMap<String, Route>,
}

/// Each path of an import, with its name.
fn leaves(tree: &UseTree) -> Vec<(String, Route)> {
    let leaf =
        |name: &Ident, original: &Ident| vec![(name.to_string(), vec![original.to_string()])];
    match tree {
        UseTree::Name(it) => leaf(&it.ident, &it.ident),
        UseTree::Rename(it) => leaf(&it.rename, &it.ident),
        UseTree::Glob(_) => vec![("*".into(), Vec::new())],
        UseTree::Group(it) => it.items.iter().flat_map(leaves).collect(),
        UseTree::Path(it) => {
            let prefixed = |(name, rest)| (name, [vec![it.ident.to_string()], rest].concat());
            leaves(&it.tree).into_iter().map(prefixed).collect()
        }
    }
}

impl Visit<'_> for Module {
    /// One with a body is a file's tests or its seal.
    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.children.extend(item.content.is_none().then(|| item.ident.to_string()));
    }

    /// To pass a name on is not to use it.
    fn visit_item_use(&mut self, item: &ItemUse) {
        for (name, route) in leaves(&item.tree) {
            self.mentions.extend(matches!(item.vis, Visibility::Inherited).then(|| route.clone()));
            self.imports.insert(name, route);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

struct Crate(BTreeMap<Route, Module>);

impl Crate {
    fn read(root: &str) -> Self {
        let (mut modules, root) =
            (BTreeMap::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join(root));
        let mut waiting = vec![Route::new()];
        while let Some(route) = waiting.pop() {
            let stem = root.with_file_name(route.join("/"));
            let files = [stem.with_extension("rs"), stem.join("mod.rs"), root.clone()];
            let text = files.iter().find_map(|it| fs::read_to_string(it).ok()).unwrap();
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&text).unwrap());
            waiting.extend(
                module.children.iter().map(|it| [&route[..], std::slice::from_ref(it)].concat()),
            );
            modules.insert(route, module);
        }
        Self(modules)
    }

    /// The module that defines what a path names. `None` for another crate's.
    fn home(&self, from: &[String], path: &[String]) -> Option<Route> {
        let mut at = from.to_vec();
        for (position, name) in path.iter().enumerate() {
            let module = &self.0[&at];
            match (name.as_str(), module.imports.get(name)) {
                ("crate", _) => at.clear(),
                ("super", _) => _ = at.pop(),
                ("self", _) => {}
                _ if module.children.contains(name) => at.push(name.clone()),
                (_, Some(import)) if import[0] != *name => {
                    return self.home(&at, &[import, &path[position + 1..]].concat());
                }
                _ => return (position > 0).then_some(at),
            }
        }
        Some(at)
    }

    /// For each module, the others that it uses.
    fn uses(&self) -> BTreeMap<Route, BTreeSet<Route>> {
        let used = |(route, module): (&Route, &Module)| {
            let homes = module.mentions.iter().filter_map(|path| self.home(route, path));
            (route.clone(), homes.filter(|it| it != route).collect())
        };
        self.0.iter().map(used).collect()
    }
}

/// The uses that are part of a circle, between modules cut to a depth.
fn circles(uses: &BTreeMap<Route, BTreeSet<Route>>, depth: usize) -> BTreeSet<[String; 2]> {
    let name = |route: &Route| route[..route.len().min(depth)].join("::");
    let edges = uses.iter().flat_map(|(user, used)| used.iter().map(|it| [name(user), name(it)]));
    let edges: BTreeSet<_> = edges.filter(|[user, used]| user != used).collect();
    let leads_back = |[user, used]: &&[String; 2]| {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![used]);
        while let Some(next) = waiting.pop() {
            let from_it =
                edges.range([next.clone(), String::new()]..).take_while(|it| it[0] == *next);
            waiting.extend(from_it.map(|it| &it[1]).filter(|&it| reached.insert(it)));
        }
        reached.contains(user)
    };
    edges.iter().filter(leads_back).cloned().collect()
}

#[test]
fn each_layer_of_csp_core_uses_only_those_declared_before_it() {
    let core = Crate::read("crates/csp-core/src/lib.rs");
    let rank = |route: &Route| {
        core.0[&Route::new()].children.iter().position(|it| Some(it) == route.first())
    };
    for (user, used) in core.uses() {
        assert_eq!(used.iter().find(|it| rank(it) > rank(&user)), None, "is used by {user:?}");
    }
}

#[test]
fn no_modules_form_a_circle() {
    let mut found = Vec::new();
    for root in [
        "crates/csp-core/src/lib.rs",
        "crates/csp-tree/src/lib.rs",
        "crates/csp-flatzinc/src/lib.rs",
        "crates/csp-flatzinc/src/bin/fzn-csp/main.rs",
        "crates/queens/src/lib.rs",
        "crates/queens/src/bin/queens/main.rs",
    ] {
        let uses = Crate::read(root).uses();
        assert!(uses.values().any(|used| !used.is_empty()), "{root}");
        found.extend(
            (1..=4)
                .flat_map(|depth| circles(&uses, depth))
                .map(|[a, b]| format!("{root}: {a} uses {b}")),
        );
    }
    assert!(found.is_empty(), "{:#?}", BTreeSet::from_iter(found));
}

#[test]
fn a_circle_is_found() {
    let mut uses = Crate::read("crates/csp-core/src/lib.rs").uses();
    let route = |it: &str| Route::from_iter(it.split("::").map(String::from));
    assert!(uses[&route("flatten::logic")].contains(&route("model::syntax")));
    uses.get_mut(&route("model::syntax")).unwrap().insert(route("flatten::logic"));
    assert!(circles(&uses, 2).contains(&["model::syntax".into(), "flatten::logic".into()]));
}
