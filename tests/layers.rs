//! The layers of `docs/architecture.md`: no crate imports upward, and no circle joins modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::repository;

/// From the bottom. A crate may import only those of a lower layer.
const LAYERS: &[&[&str]] = &[
    &["shared"],
    &["verifier", "extension"],
    &["native-host/system"],
    &["native-host/ledger", "native-host/capture", "native-host/browser", "native-host/models"],
    &["native-host/engine"],
    &["native-host"],
];

type Module = Vec<String>;

#[test]
fn a_crate_imports_only_those_below_it() {
    for (height, layer) in LAYERS.iter().enumerate() {
        for folder in *layer {
            let own = manifest(folder);
            let keys =
                Vec::from_iter(own.lines().flat_map(|line| line.split([' ', '.', '=']).next()));
            for other in LAYERS[height..].concat().iter().filter(|other| *other != folder) {
                assert!(!keys.contains(&&*package_name(other)), "{folder} imports {other}");
            }
        }
    }
}

#[test]
fn no_circle_joins_two_modules_of_a_crate() {
    let circles: Vec<_> = LAYERS
        .concat()
        .iter()
        .flat_map(|folder| {
            circles(&sources(&repository(folder).join("src")))
                .into_iter()
                .map(move |one| format!("{folder}: {one}"))
        })
        .collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_through_nested_imports_and_re_exports() {
    let files = [
        ("", "pub use b::Thing;"),
        ("a", "use crate::{c::inner::One, Other};"),
        ("b", "fn f() { super::a::g() }"),
        ("c", ""),
        ("c/inner", "use crate::Thing;"),
        ("d", "use crate::a;"),
    ];
    let files = files.map(|(path, code)| {
        (path.split_terminator('/').map(str::to_owned).collect(), code.to_owned())
    });
    assert_eq!(circles(&files.into()), ["a", "b", "c"]);
}

fn manifest(folder: &str) -> String {
    std::fs::read_to_string(repository(folder).join("Cargo.toml")).unwrap()
}

fn package_name(folder: &str) -> String {
    let manifest: toml::Table = manifest(folder).parse().unwrap();
    manifest["package"]["name"].as_str().unwrap().to_owned()
}

/// Each module's code, without its comments and tests.
fn sources(folder: &Path) -> BTreeMap<Module, String> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: std::path::PathBuf| {
        let module = path.strip_prefix(folder).unwrap().with_extension("");
        let names = module.iter().map(|name| name.to_string_lossy().into_owned());
        let code = std::fs::read_to_string(&path).unwrap();
        let lines = code.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code =
            lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
        (names.filter(|name| name != "mod" && name != "lib").collect::<Module>(), code)
    };
    let all =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(source);
    all.filter(|(module, _)| !module.iter().any(|name| name == "tests")).collect()
}

/// The modules that lead back to themselves through their siblings. A module includes its children.
fn circles(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let mut edges = BTreeSet::new();
    for (module, code) in sources {
        for target in paths(module, code, &["crate::", "super::"])
            .into_iter()
            .map(|path| home_of(path, sources))
        {
            let common = module.iter().zip(&target).take_while(|(one, other)| one == other).count();
            if common < module.len().min(target.len()) {
                edges.insert((module[..=common].join("::"), target[..=common].join("::")));
            }
        }
    }
    // What is left once the edges that nothing leads to, or that lead nowhere, have gone.
    loop {
        let all = edges.clone();
        edges.retain(|(from, to)| {
            all.iter().any(|edge| edge.1 == *from) && all.iter().any(|edge| edge.0 == *to)
        });
        if edges == all {
            return edges
                .into_iter()
                .map(|(from, _)| from)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
        }
    }
}

/// The module that an item is in, even if it is named through its parent's import.
fn home_of(mut path: Module, sources: &BTreeMap<Module, String>) -> Module {
    let mut item = None;
    while !sources.contains_key(&path) {
        item = path.pop();
    }
    let imported = paths(&path, &sources[&path], &["use "])
        .into_iter()
        .find(|other| other.last() == item.as_ref());
    let child = imported.and_then(|other| other.get(..=path.len()).map(<[_]>::to_vec));
    child.filter(|child| child.starts_with(&path) && sources.contains_key(child)).unwrap_or(path)
}

/// The paths in `code` that begin at one of `starts`, from the crate's root.
fn paths(module: &Module, code: &str, starts: &[&str]) -> Vec<Module> {
    let mut found = Vec::new();
    for (at, _) in starts.iter().flat_map(|start| code.match_indices(start)) {
        if !code[..at].ends_with([':', '_']) {
            tree(
                module.clone(),
                &mut code[at..].strip_prefix("use ").unwrap_or(&code[at..]),
                &mut found,
            );
        }
    }
    found
}

fn tree(mut path: Module, rest: &mut &str, found: &mut Vec<Module>) {
    loop {
        if let Some(inner) = rest.strip_prefix('{') {
            *rest = inner;
            while !rest.is_empty() && !rest.starts_with('}') {
                *rest = rest.trim_start_matches([' ', ',']);
                tree(path.clone(), rest, found);
                *rest = rest.trim_start_matches(|c| c != ',' && c != '}');
            }
            *rest = rest.get(1..).unwrap_or_default();
            return;
        }
        let (name, after) = rest
            .split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
        match name {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" | "" => {}
            name => path.push(name.to_owned()),
        }
        *rest = after.strip_prefix("::").unwrap_or(after);
        if !after.starts_with("::") {
            return found.push(path);
        }
    }
}
