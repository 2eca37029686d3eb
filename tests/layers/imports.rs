//! Which file of `src/` uses which other. Tests are left out, and re-exports are followed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// The path of one file's module, without `crate`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Module(Vec<String>);

impl Module {
    /// The first part of the path.
    pub fn folder(&self) -> &str {
        &self.0[0]
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("::"))
    }
}

/// Every file of the product.
pub struct Source(BTreeMap<Module, File>);

impl Source {
    /// Reads `src/`.
    pub fn read() -> Self {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut source = Self(BTreeMap::new());
        source.read_children(&src, &[], &File::parse(&text_of(&src.join("lib.rs"))));
        source
    }

    /// A made-up source, from the path and the text of each module.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let module = |path: &str| Module(path.split("::").map(str::to_owned).collect());
        Self(files.iter().map(|(path, text)| (module(path), File::parse(text))).collect())
    }

    fn read_children(&mut self, folder: &Path, parent: &[String], file: &File) {
        for name in &file.children {
            let beside = folder.join(format!("{name}.rs"));
            let path = if beside.exists() { beside } else { folder.join(name).join("mod.rs") };
            let module = [parent, std::slice::from_ref(name)].concat();
            let child = File::parse(&text_of(&path));
            self.read_children(&folder.join(name), &module, &child);
            self.0.insert(Module(module), child);
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.0.keys()
    }

    pub fn text(&self, module: &Module) -> &str {
        &self.0[module].text
    }

    /// The other files that define something which `module` uses.
    pub fn imports(&self, module: &Module) -> BTreeSet<&Module> {
        let defining = self.0[module].used.iter().filter_map(|path| self.defining(module, path));
        defining.filter(|it| *it != module).collect()
    }

    /// For each file, the shortest circle of imports in which it is the first by name.
    pub fn circles(&self) -> Vec<String> {
        let imports: BTreeMap<_, _> = self.modules().map(|it| (it, self.imports(it))).collect();
        let circle_from = |start: &Module| {
            let mut seen = BTreeSet::new();
            let mut paths = VecDeque::from([(start, start.to_string())]);
            while let Some((last, path)) = paths.pop_front() {
                for &next in &imports[last] {
                    if next == start {
                        return Some(format!("{path} -> {next}"));
                    }
                    if next > start && seen.insert(next) {
                        paths.push_back((next, format!("{path} -> {next}")));
                    }
                }
            }
            None
        };
        self.modules().filter_map(circle_from).collect()
    }

    /// The file that defines what `path` means in `module`. `None` for what is not ours.
    fn defining(&self, module: &Module, path: &[String]) -> Option<&Module> {
        let (mut at, _) = self.0.get_key_value(module)?;
        for (index, segment) in path.iter().enumerate() {
            let rest = &path[index + 1..];
            let next = match segment.as_str() {
                "self" => continue,
                "crate" => return self.defining(&Module(vec![rest.first()?.clone()]), &rest[1..]),
                "super" if at.0.len() == 1 => {
                    return self.defining(&Module(vec![rest[0].clone()]), &rest[1..]);
                }
                "super" => at.0[..at.0.len() - 1].to_vec(),
                _ => [&at.0[..], std::slice::from_ref(segment)].concat(),
            };
            if let Some((inner, _)) = self.0.get_key_value(&Module(next)) {
                at = inner;
            } else if let Some(origin) =
                self.0[at].names.get(segment).filter(|it| it[0] != *segment)
            {
                return self.defining(at, &[origin, rest].concat());
            } else {
                break;
            }
        }
        Some(at)
    }
}

fn text_of(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// What one file declares and uses.
#[derive(Default)]
struct File {
    text: String,
    /// The modules that it declares and that have files of their own.
    children: Vec<String>,
    /// The path behind each name that a `use` brings in.
    names: BTreeMap<String, Vec<String>>,
    /// Every path that it uses itself. A re-export is no use.
    used: Vec<Vec<String>>,
}

impl File {
    fn parse(text: &str) -> Self {
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut file = Self { text: product.to_owned(), ..Self::default() };
        file.visit_file(&syn::parse_file(text).unwrap());
        file
    }

    fn bring_in(&mut self, prefix: &[String], tree: &UseTree, is_re_export: bool) {
        let longer = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(it) => return self.bring_in(&longer(&it.ident), &it.tree, is_re_export),
            UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.bring_in(prefix, tree, is_re_export));
            }
            UseTree::Name(it) if it.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            UseTree::Name(it) => (it.ident.to_string(), longer(&it.ident)),
            UseTree::Rename(it) => (it.rename.to_string(), longer(&it.ident)),
            UseTree::Glob(_) => ("*".to_owned(), prefix.to_vec()),
        };
        if !is_re_export {
            self.used.push(path.clone());
        }
        self.names.insert(name, path);
    }
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    let mut lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string().contains("test"))
}

impl Visit<'_> for File {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.content.is_none() && !is_for_tests(&item.attrs) {
            self.children.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.bring_in(&[], &item.tree, !matches!(item.vis, Visibility::Inherited));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}
