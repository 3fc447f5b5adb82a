--!strict
-- The sandbox around a script: its globals, copies of its state, and the functions that Rust calls (`entries`).

type Table = { [any]: any }
type Strategy = { choose: (...any) -> any, params: Table, name: string }
type Variable = { owner: any, number: number, name: string, value: any }
type Snapshot = { state: any, params: Table, thawed: number }

local native: Table, portable_math: Table, is_advised: boolean = ...
local fail, fail_at, upvalue = native.fail, native.fail_at, native.upvalue

local game: Table
local players = 0
local state: any
local params: Table
local strategies: { Strategy } = {}
local seated: { Strategy? } = {}
local snapshots: { Snapshot } = {}
-- The snapshot that the game in progress was restored from.
local origin: Snapshot
-- The parameters and their card lists, the smallest first, are frozen and shared by all games. A game that
-- changes a list gets its own copies of the parameters and of the first `thawed` lists.
local frozen_params: Table
local lists: { Table } = {}
local thawed = 0
-- The tables and functions that no game can change, and that copies therefore share.
local constants: { [any]: boolean } = setmetatable({}, { __mode = "k" }) :: any
-- The upvalues that the script's functions might assign to, each with its value after loading.
local watched: { Variable } = {}

local function names_of(named: Table): { string }
	local names = {}
	for name in next, named do
		table.insert(names, tostring(name))
	end
	table.sort(names)
	return names
end

local function is_object(value: any): boolean
	return type(value) == "table" or type(value) == "function"
end

local function freeze(object: Table): Table
	constants[object] = true
	return table.freeze(object)
end

-- Freezes everything reachable from `roots`, following upvalues too if `is_scripts`. Returns the tables and
-- functions in an order that is the same in every machine, and the name of the field or variable that holds each.
local function make_constant(roots: { any }, is_scripts: boolean): ({ any }, { [any]: string })
	local reached, numbers, names = {}, {}, {}
	local function reach(value: any, name: any)
		if is_object(value) and not constants[value] then
			constants[value] = true
			table.insert(reached, value)
			numbers[value] = #reached
		end
		if numbers[value] and type(name) == "string" and string.match(name, "^%a[%w_]*$") then
			names[value] = names[value] or name
		end
	end
	local function reach_entries(owner: Table, keys: { any })
		for _, key in keys do
			reach(key)
			reach(rawget(owner, key), key)
		end
	end
	local function reach_variables(owner: any)
		for number = 1, math.huge do
			local value, name = upvalue(owner, number)
			if not name then
				break
			end
			reach(value, name)
			if native.is_assigned(name) then
				table.insert(watched, { owner = owner, number = number, name = name, value = value })
			end
		end
	end
	local function precedes(one: any, other: any): boolean
		local first, second = numbers[one] or math.huge, numbers[other] or math.huge
		return if first ~= second then first < second else not is_object(one) and (is_object(other) or `{one}` < `{other}`)
	end
	for _, root in roots do
		reach(root)
	end
	-- Object keys are iterated in an order that depends on their addresses. So a table with such keys waits until
	-- the others are done, by when most of its keys have a number to be sorted by.
	local done, waiting = 0, {}
	while done < #reached or #waiting > 0 do
		if done == #reached then
			local last = table.remove(waiting) :: Table
			table.sort(last.keys, precedes)
			reach_entries(last.owner, last.keys)
			continue
		end
		done += 1
		local value = reached[done]
		if type(value) == "table" then
			native.freeze(value)
			reach(getmetatable(value))
			local keys, has_object_keys = {}, false
			for key in next, value do
				table.insert(keys, key)
				has_object_keys = has_object_keys or is_object(key)
			end
			if has_object_keys then
				table.insert(waiting, { owner = value, keys = keys })
			else
				reach_entries(value, keys)
			end
		elseif is_scripts then
			reach_variables(value)
		end
	end
	return reached, names
end

-- A deep copy, with metatables. `copies` maps each table copied so far to its copy. Constants and functions are
-- shared, and `check` is called on each function that is not a constant. `table.clone` keeps a table's layout,
-- so `pairs` visits the copy and the original in the same order.
local function copy(original: Table, copies: Table, check: ((any) -> ())?): Table
	local clone = table.clone(original)
	copies[original] = clone
	for key, value in next, original do
		if type(value) == "table" then
			value = copies[value] or (if constants[value] then value else copy(value, copies, check))
			rawset(clone, key, value)
		elseif type(value) == "function" and check and not constants[value] then
			check(value)
		end
		if type(key) == "table" and (copies[key] or not constants[key]) then
			rawset(clone, key, nil)
			rawset(clone, copies[key] or copy(key, copies, check), value)
		elseif type(key) == "function" and check and not constants[key] then
			check(key)
		end
	end
	local metatable = getmetatable(original :: any)
	if metatable and not constants[metatable] then
		setmetatable(clone, copies[metatable] or copy(metatable, copies, check))
	end
	if table.isfrozen(original) and not constants[original] then
		table.freeze(clone)
	end
	return clone
end

-- A copy of a snapshot, in which the first `count` card lists are writable.
local function copy_game(from: Snapshot, count: number, check: ((any) -> ())?): Snapshot
	local copies = {}
	for number = from.thawed + 1, count do
		for _, row in lists[number] do
			copies[row] = table.clone(row)
		end
		copy(lists[number], copies)
	end
	if from.thawed == 0 and count > 0 then
		copy(frozen_params, copies)
	end
	local snapshot = copy(from, copies, check) :: any
	snapshot.thawed = count
	return snapshot
end

-- Runs a strategy and returns the index of its option. The strategy is given copies, so it cannot change the game.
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
	for _, are_alike in { native.look_alike, native.hold_the_same } do
		for place, option in ipairs(options) do
			if are_alike(option, wanted) then
				return place
			end
		end
	end
	local returned = if type(wanted) == "table" then "a table" else `\`{wanted}\``
	return fail_at(
		`the strategy \`{strategy.name}\` returned {returned}, which is not one of its options`,
		"return the option itself, such as `options[1]`, and not its place in the list",
		strategy.choose
	)
end

local function chooser(choose: (...any) -> any): (any, any, any) -> any
	if not is_advised then
		return choose
	end
	return function(player, options, seen)
		local strategy = seated[player]
		if strategy and native.wants_advice(player) then
			native.recommend(consult(strategy, player, options, seen))
		end
		return choose(player, options, seen)
	end
end

-- The script's `next`. The audit finds `for` loops over object keys from the stack, but not loops that call `next`.
local function noted_next(object: any, after: any): (any, any)
	local key, value = next(object, after)
	if key == nil then
		return nil
	elseif is_object(key) then
		native.note_loop_over_objects()
	end
	return key, value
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
			native.check_winners(player)
			for _, each in ipairs(player) do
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

-- What the globals of each file start as.
local provided: Table = {
	choose = chooser(native.choose),
	choose_secretly = chooser(native.choose_secretly),
	roll = native.roll,
	rolls = native.rolls,
	chance = native.chance,
	draw = draw,
	announce = native.announce,
	tell = native.tell,
	count = native.count,
	earn = native.earn,
	win = win,
	tie = tie,
	print = native.print,
	math = safe_math,
	assert = assert,
	bit32 = bit32,
	error = error,
	getmetatable = getmetatable,
	ipairs = ipairs,
	next = noted_next,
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

local WITHHELD = string.split("_G coroutine debug dofile getfenv io load loadfile loadstring os setfenv", " ")
local unknown_names = {
	__index = function(environment: Table, name: any)
		if table.find(WITHHELD, name) then
			fail(`a script cannot use \`{name}\``, "a game has no files, clock or programs; for luck, use `roll`")
		elseif name == "vector" or name == "buffer" then
			fail(`a script cannot use \`{name}\``, "keep the numbers in a table, such as { x = 1, y = 2 }")
		end
		fail(`nothing is called \`{name}\``, "define it above this line, with `local`", name, names_of(environment))
	end,
}
local unknown_params = {
	__index = function(known: Table, name: any)
		local cure = `declare it in the game's \`params\` or the strategy's, even if it is only tested: \`{name} = false\``
		fail(`there is no parameter \`{name}\``, cure, name, names_of(known))
	end,
}

-- The functions that Rust calls. Rust also stores here the fields that `load` and `configure` read.
local entries: Table = { unknown_params = unknown_params }

-- By file: its globals, and what it returned. `loading` has the files that have begun to run and not ended.
local environments: { Table } = {}
local modules: { any } = {}
local loading: { boolean } = {}

local function run_file(file: number): any
	loading[file] = true
	modules[file] = entries.chunks[file]()
	loading[file] = false
	return modules[file]
end

-- The globals of one more file. As in stock Luau, no file sees the globals that another defines.
function entries.environment(): Table
	local environment, file = table.clone(provided), #environments + 1
	function environment.require(path: any): any
		local wanted = native.locate(file, path)
		if loading[wanted] then
			fail(`\`{path}\` is still being loaded, so the files require one another in a circle`, "move what both need to a third file")
		elseif modules[wanted] == nil and run_file(wanted) == nil then
			fail(`\`{path}\` returns nothing`, "end that file with `return`, and the table or the function that it gives")
		end
		return modules[wanted]
	end
	environments[file] = setmetatable(environment, unknown_names) :: any
	return environment
end

local function plain_spelling(name: string): string
	return (string.gsub(string.lower(name), " ", "_"))
end

-- The metatable by which `card.victory_points` finds a column headed "Victory Points".
function entries.any_spelling(header: { string }): Table
	local columns, known = {}, {}
	for _, column in header do
		columns[plain_spelling(column)] = column
	end
	local function find(card: Table, name: any): any
		local column = known[name]
		if column == nil and type(name) == "string" then
			column = columns[plain_spelling(name)] or false
			known[name] = column
		end
		return if column then rawget(card, column) else nil
	end
	constants[find] = true
	return freeze({ __index = find })
end

function entries.freeze_list(list: Table)
	for _, row in freeze(list) do
		freeze(row)
	end
end

function entries.load()
	-- selene: allow(incorrect_standard_library_use)
	local of_strings = getmetatable("")
	local roots: { any } = { provided, unknown_names, of_strings, unknown_params }
	for _, environment in environments do
		table.insert(roots, environment.require)
	end
	local ours, names = make_constant(roots, false)
	game = run_file(1)
	roots = {}
	for file, environment in environments do
		table.insert(roots, environment)
		table.insert(roots, modules[file] or false)
	end
	local theirs, their_names = make_constant(roots, true)
	for object, name in their_names do
		names[object] = name
	end
	entries.game, entries.names = game, names
	entries.constants = table.move(theirs, 1, #theirs, #ours + 1, ours)
end

function entries.configure()
	players, strategies, seated, snapshots = entries.params.players, entries.strategies, {}, {}
	frozen_params, lists = freeze(setmetatable(entries.params, unknown_params) :: any), entries.lists
	for _, strategy in strategies do
		local declared = game.strategies[strategy.name]
		strategy.choose = if type(declared) == "table" then declared.choose else declared
		freeze(setmetatable(strategy.params, unknown_params) :: any)
	end
end

function entries.seat(player: number, strategy: number?)
	seated[player] = if strategy then strategies[strategy] else nil
end

-- Passes `result` through, unless the script has changed a variable outside the state. NaN counts as equal to NaN.
local function checked(result: any): any
	for _, variable in watched do
		local now, was = upvalue(variable.owner, variable.number), variable.value
		if not rawequal(now, was) and (now == now or was == was) then
			fail_at(
				`the variable \`{variable.name}\` is changed during the game, and is outside the state`,
				"keep all that changes in the state, which `setup` returns and `turn` is given",
				variable.owner,
				variable.name
			)
		end
	end
	return result
end

-- Resets the watched upvalues, since a turn that was abandoned may have left one changed.
local function reset_variables()
	for _, variable in watched do
		native.set_upvalue(variable.owner, variable.number, variable.value)
	end
end

function entries.set_up(count: number): any
	reset_variables()
	state, params, thawed = nil, frozen_params, count
	if count > 0 then
		params = copy_game({ state = nil, params = params, thawed = 0 }, count).params
	end
	state = if game.setup then game.setup(params) else {}
	return checked(state)
end

function entries.turn(): any
	return checked(game.turn(state, params))
end

function entries.save(slot: number)
	snapshots[slot] = copy({ state = state, params = params, thawed = thawed }, {}, native.check_function) :: any
end

-- Returns to the snapshot that was last restored, with the first `count` card lists writable.
function entries.rewind(count: number)
	reset_variables()
	local snapshot = copy_game(origin, count)
	state, params, thawed = snapshot.state, snapshot.params, count
end

function entries.restore(slot: number)
	origin = snapshots[slot]
	entries.rewind(origin.thawed)
end

function entries.state(): any
	return state
end

-- Everything that a game can change, from which the state's key is computed.
function entries.changeable(): any
	return if thawed == 0 then state else { state, params }
end

-- `show` and `describe` run the script's code only to display something, so they give it copies.
-- A `player` of 0 is the view of everything. Only a `show` that takes a seat is trusted with a seat's view.
function entries.show(player: number): any
	if not game.show or (player > 0 and debug.info(game.show, "a") < 3) then
		return nil
	end
	local shown = copy_game({ state = state, params = params, thawed = thawed }, #lists)
	return checked(game.show(shown.state, shown.params, if player > 0 then player else nil))
end

function entries.describe(object: Table): string
	return tostring(if constants[object] then object else copy(object, {}))
end

return entries
