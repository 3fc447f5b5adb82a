//! Hashes a game's state, so that states which no script could tell apart get the same key.
//!
//! A state is a graph of tables, not a tree: one table referenced twice differs from two equal
//! tables. The graph is read in Luau's iteration order, and then its nodes are numbered in a
//! canonical order, which depends only on their contents.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::call::CallSetting;
use super::fault::at_line;
use super::look::{plain_key, prototype_key};
use super::raw::{Function, Table, Value};
use crate::input::Problem;
use crate::tabletop::{Key, StateKey};

const MAX_DEPTH: usize = 200;
const UNNUMBERED: u32 = u32::MAX;

/// The graph of the last state that was hashed, kept to reuse its allocations.
#[derive(Default)]
pub struct StateGraph {
    nodes: Vec<TableNode>,
    links: Vec<TableLink>,
    /// The links of the tables that are still being read.
    open_links: Vec<TableLink>,
    by_address: FxHashMap<usize, usize>,
    /// Indices into `nodes`, in canonical order.
    order: Vec<usize>,
    fault: Option<Problem>,
    /// Whether any state so far had a table with a table or a function as a key.
    pub has_met_object_keys: bool,
}

/// A table that a game can change.
#[derive(Clone)]
struct TableNode {
    /// A hash of the entries in which neither the key nor the value is a node.
    contents: Key,
    /// A hash of the slots that the entries occupy, which decide the order of iteration.
    layout: Key,
    links: Range<usize>,
    number: u32,
}

/// A table's entry whose key (`name`) or value (`item`) is a node. A metatable counts as the value
/// of a key that no script can use.
#[derive(Clone, Copy)]
struct TableLink {
    name: KeyOrNode,
    item: KeyOrNode,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum KeyOrNode {
    Fixed(Key),
    Node(usize),
}

impl StateGraph {
    pub fn key(&mut self, state: Value<'_>, setting: &CallSetting) -> Result<StateKey, Problem> {
        self.nodes.clear();
        self.links.clear();
        self.order.clear();
        self.by_address.clear();
        let root = self.read(state, setting, 0);
        self.fault.take().map_or_else(|| Ok(self.canonical_key(root)), Err)
    }

    #[inline]
    fn read(&mut self, value: Value<'_>, setting: &CallSetting, depth: usize) -> KeyOrNode {
        let Some(address) = value.address() else { return KeyOrNode::Fixed(plain_key(value)) };
        match (setting.constants.get(&address), value) {
            (Some(constant), _) => KeyOrNode::Fixed(constant.key),
            (None, Value::Table(table)) => KeyOrNode::Node(self.read_table(table, setting, depth)),
            (None, Value::Function(function)) => {
                KeyOrNode::Fixed(function_key(function, setting).unwrap_or_else(|problem| {
                    self.fault = Some(problem);
                    Key::NOTHING
                }))
            }
            (None, _) => KeyOrNode::Fixed(Key::NOTHING),
        }
    }

    fn read_table(&mut self, table: Table<'_>, setting: &CallSetting, depth: usize) -> usize {
        let node = *self.by_address.entry(table.address()).or_insert(self.nodes.len());
        if node < self.nodes.len() {
            return node;
        }
        let mut contents = Key::number(table.len() as f64).with(Key::flag(table.is_frozen()));
        self.nodes.push(TableNode {
            contents,
            layout: Key::NOTHING,
            links: 0..0,
            number: UNNUMBERED,
        });
        if depth == MAX_DEPTH {
            let fault = format!("the state has tables over {MAX_DEPTH} deep");
            self.fault = Some(Problem::new(fault).help("keep a list, and not a chain of tables"));
            return node;
        }
        let (first, mut layout, mut has_object_keys) = (self.open_links.len(), Key::NOTHING, false);
        let mut add = |graph: &mut Self, name, item| match (name, item) {
            (KeyOrNode::Fixed(name), KeyOrNode::Fixed(item)) => {
                contents = contents.with(name.then(item))
            }
            _ => graph.open_links.push(TableLink { name, item }),
        };
        table.for_each_slot(0, |slot, name, item| {
            has_object_keys |= name.address().is_some();
            let is_listed = matches!(name, Value::Number(place) if place == f64::from(slot));
            // −0 equals 0, but a script can tell them apart by printing or dividing.
            let is_minus_zero =
                matches!(item, Value::Number(item) if item == 0.0 && item.is_sign_negative());
            let [name, item] = [name, item].map(|part| self.read(part, setting, depth + 1));
            if let (KeyOrNode::Fixed(name), false) = (name, is_listed && !is_minus_zero) {
                layout =
                    layout.with(name.with(Key::flag(is_minus_zero)).then(Key::number(slot.into())));
            }
            add(self, name, item);
        });
        let class =
            table.metatable(|metatable| self.read(Value::Table(metatable), setting, depth + 1));
        if let Some(class) = class {
            add(self, KeyOrNode::Fixed(Key::NOTHING), class);
        }
        // Object keys are placed by address, so the layout is left out. The audit checks that the
        // game does not depend on their order.
        if has_object_keys {
            (layout, self.has_met_object_keys) = (Key::NOTHING, true);
        }
        let links = self.links.len()..self.links.len() + self.open_links.len() - first;
        self.links.extend(self.open_links.drain(first..));
        self.links[links.clone()].sort_unstable_by_key(|link| link.name);
        self.nodes[node] = TableNode { contents, layout, links, number: UNNUMBERED };
        node
    }

    /// Numbers the nodes breadth first, taking each table's entries in the order of their keys'
    /// hashes. Entries whose keys are nodes have no such order, and wait until the queue is empty.
    fn canonical_key(&mut self, root: KeyOrNode) -> StateKey {
        let (mut contents, mut layout) = (self.name(root), Key::NOTHING);
        let (mut done, mut waiting) = (0, Vec::new());
        while done < self.order.len() {
            let node = self.nodes[self.order[done]].clone();
            (contents, layout) = (contents.then(node.contents), layout.then(node.layout));
            for link in node.links {
                match self.links[link] {
                    TableLink { name: KeyOrNode::Fixed(name), item } => {
                        contents = contents.with(name.then(self.name(item)));
                    }
                    link => waiting.push((done, link)),
                }
            }
            done += 1;
            if done == self.order.len() {
                waiting.sort_by_key(|&(owner, link)| {
                    (owner, self.rank(link.name), self.rank(link.item))
                });
                for (owner, TableLink { name, item }) in waiting.drain(..) {
                    let entry =
                        Key::number(owner as f64).then(self.name(name)).then(self.name(item));
                    contents = contents.with(entry);
                }
            }
        }
        StateKey { layout, ..StateKey::of(contents) }
    }

    /// The hash that stands for a part. A node stands as its number, assigned on first use.
    fn name(&mut self, part: KeyOrNode) -> Key {
        let node = match part {
            KeyOrNode::Fixed(key) => return key,
            KeyOrNode::Node(node) => node,
        };
        if self.nodes[node].number == UNNUMBERED {
            self.nodes[node].number = self.order.len() as u32;
            self.order.push(node);
        }
        Key::NOTHING.with(Key::number(self.nodes[node].number.into()))
    }

    fn rank(&self, part: KeyOrNode) -> (u32, Key) {
        match part {
            KeyOrNode::Fixed(key) => (0, key),
            KeyOrNode::Node(node) => (self.nodes[node].number, self.nodes[node].contents),
        }
    }
}

/// The key of a closure that was made during a game. Copies of the state share closures, so one is
/// refused if an upvalue is ever assigned to, or is an object that is not a constant.
pub fn function_key(function: Function<'_>, setting: &CallSetting) -> Result<Key, Problem> {
    let mut key = Some(prototype_key(function));
    function.for_each_upvalue(|name, value| {
        let captured = match value.address() {
            _ if setting.program.assigned.has(name) => None,
            Some(address) => setting.constants.get(&address).map(|constant| constant.key),
            None => Some(plain_key(value)),
        };
        key = key.zip(captured).map(|(key, captured)| key.then(captured));
    });
    key.ok_or_else(|| {
        let fault = "the state has a function that was made during the game, and that uses the game's tables or variables";
        let cure = "write the function at the top of the script, and give it what it needs as arguments";
        at_line(Problem::new(fault).help(cure), &setting.program, function.code().line)
    })
}
