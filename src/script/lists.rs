//! Card lists as Luau tables. The tables are frozen and shared by all of a machine's games, with
//! copy-on-write: a game gets a copy of a list only when it tries to change one (see `journal`).

use std::sync::Arc;

use itertools::{Itertools, chain};
use mlua::{Function, Lua, Table};

use super::constants::Constant;
use crate::game::{Cards, Value};

pub struct FrozenList {
    pub cards: Arc<Cards>,
    pub table: Table,
    metatable: Table,
}

impl FrozenList {
    pub fn new(cards: &Arc<Cards>, lua: &Lua, prelude: &Table) -> mlua::Result<Self> {
        let header = Vec::from_iter(cards.header.iter().map(String::as_str));
        let metatable: Table = prelude.raw_get::<Function>("any_spelling")?.call(&header[..])?;
        let table = lua.create_table_with_capacity(cards.rows.len(), 0)?;
        for row in &cards.rows {
            let card = lua.create_table()?;
            for (&name, value) in header.iter().zip(row.iter()) {
                if let Some(value) = value {
                    card.raw_set(name, to_lua(lua, value)?)?;
                }
            }
            card.set_metatable(Some(metatable.clone()))?;
            table.raw_push(card)?;
        }
        prelude.raw_get::<Function>("freeze_list")?.call::<()>(&table)?;
        Ok(Self { cards: Arc::clone(cards), table, metatable })
    }

    /// The list, its rows and their metatable as constants, by address. `name` is the parameter's.
    pub fn constants(&self, name: &str) -> mlua::Result<Vec<(usize, Constant)>> {
        let address = |table: &Table| table.to_pointer().addr();
        let rows = self.table.sequence_values().map_ok(|row| address(&row));
        let addresses = chain([&self.metatable, &self.table].map(|table| Ok(address(table))), rows);
        let constant = |(number, address): (usize, mlua::Result<usize>)| {
            Ok((address?, Constant { is_internal: number == 0, ..Constant::new(name, number) }))
        };
        addresses.enumerate().map(constant).collect()
    }
}

pub fn cells(cards: &Cards) -> usize {
    cards.rows.len() * cards.header.len()
}

pub fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    Ok(match (value.flag(), value.number(), value.text()) {
        (Some(flag), ..) => mlua::Value::Boolean(flag),
        (_, Some(number), _) => mlua::Value::Number(number),
        (.., Some(text)) => mlua::Value::String(lua.create_string(text)?),
        _ => {
            let items = value.list().unwrap_or_default().iter();
            frozen(lua, items.map(|item| to_lua(lua, item)))?
        }
    })
}

pub fn frozen(
    lua: &Lua,
    items: impl Iterator<Item = mlua::Result<mlua::Value>>,
) -> mlua::Result<mlua::Value> {
    let list = lua.create_sequence_from(items.collect::<mlua::Result<Vec<_>>>()?)?;
    list.set_readonly(true);
    Ok(mlua::Value::Table(list))
}
