--!strict
-- The sandbox around a script, and the work that is quicker in Luau than from Rust.

type Table = { [any]: any }
type Strategy = { choose: (...any) -> any, params: Table, name: string }
type Watched = { owner: any, number: number, name: string, value: any }

local native: Table, portable_math: Table, is_advised: boolean = ...
local fail, fail_at, upvalue = native.fail, native.fail_at, native.upvalue

local game: Table
local players = 0
local state: any
local params: Table
-- Parameters with a list of cards, which a game may use up, are copied for each game.
local fresh_params: Table
local strategies: { Strategy } = {}
local seated: { Strategy? } = {}
local snapshots: { Table } = {}
-- The tables and functions that no game can change, and that copies therefore share.
local constants: { [any]: boolean } = setmetatable({}, { __mode = "k" }) :: any
-- The variables that the script's functions share.
local watched: { Watched } = {}

local function names_of(named: Table): { string }
	local names = {}
	for name in next, named do
		table.insert(names, tostring(name))
	end
	table.sort(names)
	return names
end

-- Freezes all that `root` leads to, and lists it.
local function make_constant(root: any, is_watched: boolean): { any }
	local open, reached = { root }, {}
	local function reach(value: any)
		if (type(value) == "table" or type(value) == "function") and not constants[value] then
			constants[value] = true
			table.insert(open, value)
		end
	end
	constants[root] = true
	while #open > 0 do
		local value = table.remove(open)
		table.insert(reached, value)
		if type(value) == "table" then
			native.freeze(value)
			reach(getmetatable(value))
			for key, item in next, value do
				reach(key)
				reach(item)
			end
		elseif is_watched then
			for number = 1, math.huge do
				local captured, name = upvalue(value, number)
				if not name then
					break
				end
				reach(captured)
				table.insert(watched, { owner = value, number = number, name = name, value = captured })
			end
		end
	end
	return reached
end

-- A clone has its original's layout, so `pairs` goes through both in one order.
local function copy(original: Table, copies: Table): Table
	local clone = table.clone(original)
	copies[original] = clone
	for key, value in next, original do
		if type(value) == "table" then
			if not constants[value] then
				value = copies[value] or copy(value, copies)
				rawset(clone, key, value)
			end
		elseif type(value) == "function" and not constants[value] then
			fail_at(
				`the state has a function that was made during the game, as \`{key}\``,
				"keep only tables, numbers, text and booleans there; a function may be written at the top of the script",
				if type(key) == "string" then key else debug.info(value, "l")
			)
		end
		if type(key) == "table" and not constants[key] then
			rawset(clone, key, nil)
			rawset(clone, copies[key] or copy(key, copies), value)
		end
	end
	return clone
end

-- The place of the option that a strategy wants. It works on copies, so it can change nothing.
local function consult(strategy: Strategy, player: any, options: any, seen: any): number?
	if type(options) ~= "table" or #options == 0 then
		return nil
	end
	local copies = {}
	local offered = copy(options, copies)
	if type(seen) == "table" then
		seen = copies[seen] or copy(seen, copies)
	end
	native.advise(player)
	local wanted = strategy.choose(offered, seen, strategy.params)
	native.advise(nil)
	for place, option in ipairs(options) do
		if rawequal(copies[option] or option, wanted) then
			return place
		end
	end
	for place, option in ipairs(options) do
		if native.are_equal(option, wanted) then
			return place
		end
	end
	local returned = if type(wanted) == "table" then "a table" else `\`{wanted}\``
	return fail_at(
		`the strategy \`{strategy.name}\` returned {returned}, which is not one of its options`,
		"return the option itself, such as `options[1]`, and not its place in the list",
		debug.info(strategy.choose, "l")
	)
end

local function chooser(choose: (...any) -> any): (any, any, any) -> any
	if not is_advised then
		return choose
	end
	return function(player, options, seen)
		local strategy = seated[player]
		if strategy then
			native.recommend(consult(strategy, player, options, seen))
		end
		return choose(player, options, seen)
	end
end

local next_item = ipairs({})

-- Luau's own is a call into C, which costs more than a short loop does.
local function quick_ipairs(list: any): (any, any, number)
	if type(list) == "table" then
		return next_item, list, 0
	end
	return ipairs(list)
end

local pick = native.pick

local function draw(list: any, audience: any): any
	return table.remove(list, pick(list, audience))
end

local function win(...: any): { number }
	local scores = table.create(players, 0)
	for number = 1, select("#", ...) do
		local player = select(number, ...)
		if type(player) == "table" then
			for _, each in ipairs(player) do
				native.check_winner(each)
				scores[each] = 1
			end
		else
			if not scores[player] then
				native.check_winner(player)
			end
			scores[player] = 1
		end
	end
	return scores
end

local function tie(): { number }
	return table.create(players, 1 / players)
end

local function caught(is_done: boolean, ...: any): ...any
	if not is_done then
		native.rethrow((...))
	end
	return is_done, ...
end

local function handled(handler: (any) -> ...any, is_done: boolean, ...: any): ...any
	if is_done then
		return true, ...
	end
	return false, handler((...))
end

local function no_random()
	fail("`math.random` would give games that cannot be repeated", "use `roll(sides)`, `chance(p)` or `draw(list)`")
end

local safe_math = table.clone(math) :: Table
safe_math.random, safe_math.randomseed = no_random, no_random
for name, portable in portable_math do
	safe_math[name] = portable
end

local environment: Table = {
	choose = chooser(native.choose),
	choose_secretly = chooser(native.choose_secretly),
	roll = native.roll,
	chance = native.chance,
	draw = draw,
	announce = native.announce,
	tell = native.tell,
	count = native.count,
	win = win,
	tie = tie,
	print = native.print,
	math = safe_math,
	assert = assert,
	bit32 = bit32,
	error = error,
	getmetatable = getmetatable,
	ipairs = quick_ipairs,
	next = next,
	pairs = pairs,
	rawequal = rawequal,
	rawget = rawget,
	rawlen = rawlen,
	rawset = rawset,
	select = select,
	string = string,
	table = table,
	tonumber = tonumber,
	tostring = tostring,
	type = type,
	typeof = typeof,
	unpack = unpack,
	utf8 = utf8,
	pcall = function(body: any, ...: any): ...any
		return caught(pcall(body, ...))
	end,
	xpcall = function(body: any, handler: any, ...: any): ...any
		return handled(handler, caught(pcall(body, ...)))
	end,
	setmetatable = function(object: any, metatable: any): any
		if type(metatable) == "table" and (rawget(metatable, "__mode") or rawget(metatable, "__metatable")) then
			fail("a table with `__mode` or `__metatable` cannot be copied exactly", "remove that field")
		end
		return setmetatable(object, metatable)
	end,
}

local WITHHELD = string.split("_G coroutine debug dofile getfenv io load loadfile loadstring os require setfenv", " ")
local unknown_names = {
	__index = function(_: Table, name: any)
		if table.find(WITHHELD, name) then
			fail(`a script cannot use \`{name}\``, "a game is one file, with no files, clock or programs; for luck, use `roll`")
		end
		fail(`nothing is called \`{name}\``, name, names_of(environment), "define it above this line, with `local`")
	end,
}
local unknown_params = {
	__index = function(known: Table, name: any)
		fail(`there is no parameter \`{name}\``, name, names_of(known), "declare it in `game.params`")
	end,
}
local any_case = {
	__index = function(card: Table, name: any): any
		for column, value in next, card do
			if type(column) == "string" and string.lower(column) == name then
				return value
			end
		end
		return nil
	end,
}
setmetatable(environment, unknown_names)

-- What Rust calls. It leaves here, too, what `load` and `configure` read.
local entries: Table = { environment = environment, any_case = any_case }

function entries.load()
	-- selene: allow(incorrect_standard_library_use)
	local of_strings = getmetatable("")
	for _, ours in { of_strings, unknown_names, unknown_params, any_case, table.clone(environment) } :: { any } do
		make_constant(ours, false)
	end
	game = entries.script()
	entries.game = game
	local constants_made = make_constant(environment, true)
	if type(game) == "table" then
		local of_game = make_constant(game, true)
		table.move(of_game, 1, #of_game, #constants_made + 1, constants_made)
	end
	entries.constants = constants_made
end

function entries.configure()
	players, strategies, seated, snapshots = entries.params.players, entries.strategies, {}, {}
	fresh_params = setmetatable(entries.params, unknown_params) :: any
	if not entries.has_cards then
		make_constant(fresh_params, false)
	end
	for _, strategy in strategies do
		local declared = game.strategies[strategy.name]
		strategy.choose = if type(declared) == "table" then declared.choose else declared
		make_constant(setmetatable(strategy.params, unknown_params), false)
	end
end

function entries.seat(player: number, strategy: number?)
	seated[player] = if strategy then strategies[strategy] else nil
end

function entries.set_up(): any
	params = if constants[fresh_params] then fresh_params else copy(fresh_params, {})
	state = if game.setup then game.setup(params) else {}
	return state
end

function entries.turn(): any
	return game.turn(state, params)
end

function entries.save(slot: number)
	snapshots[slot] = copy({ state, params }, {})
end

function entries.restore(slot: number)
	local snapshot = copy(snapshots[slot], {})
	state, params = snapshot[1], snapshot[2]
end

function entries.state(): any
	return state
end

-- The cards among the parameters may have been used up.
function entries.changeable(): any
	return if constants[params] then state else { state, params }
end

function entries.check()
	for _, variable in watched do
		local now, was = upvalue(variable.owner, variable.number), variable.value
		if not rawequal(now, was) and (now == now or was == was) then
			fail_at(
				`the variable \`{variable.name}\` is changed during the game, and is outside the state`,
				"keep all that changes in the state, which `setup` returns and `turn` is given",
				variable.name
			)
		end
	end
end

function entries.show(): any
	return game.show and game.show(copy({ state }, {})[1], params)
end

return entries
