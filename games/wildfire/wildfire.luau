-- A cooperative game. Keep a forest from burning until the rain comes. In your turn, spend your actions
-- to move, to put out a flame where you stand, or to use gear. Then draw a piece of gear, and two sparks
-- each add a flame to a square. A square that has three flames already flares up instead, and each of its
-- neighbours gets one. Every sixth turn a gust starts a new fire, and blows the old sparks back, to be
-- drawn first. You all lose at the fourth flare, and all win when it rains.
local forest = require("./forest")

local game = { name = "Wildfire", players = { min = 2, max = 4 } }

game.params = {
	gear = "gear.csv",
	role = {
		default = "volunteer",
		choices = { "volunteer", "ranger", "firefighter", "smith" },
		per_seat = true,
		help = "a ranger has one more action, a firefighter douses two flames at once, and a smith starts with three pieces of gear",
	},
	rain = { default = 24, min = 1, help = "the turns until it rains" },
	flares = { default = 4, min = 1, help = "the flare at which the game is lost" },
	actions = { default = 2, min = 1 },
}
game.metrics = {
	flared = { help = "the flares", better = "lower" },
	used = "the pieces of gear used",
}

local MAX_FLAMES, SPARKS, GUST, MAX_GEAR = 3, 2, 6, 3

-- The spark deck is a stack of piles, the top one last. Each pile is in no order.
local function draw_spark(state: any, pile: number?): string
	local place = pile or #state.sparks
	local square = draw(state.sparks[place])
	if #state.sparks[place] == 0 then
		table.remove(state.sparks, place)
	end
	table.insert(state.old_sparks, square)
	return square
end

local function blow_back(state: any)
	table.insert(state.sparks, state.old_sparks)
	state.old_sparks = {}
end

-- No square flares twice from one spark. A firebreak stops one spark, and is then gone.
local function ignite(state: any, square: string, flared: { [string]: boolean })
	if state.firebreaks[square] then
		state.firebreaks[square] = false
	elseif state.flames[square] < MAX_FLAMES then
		state.flames[square] += 1
	elseif not flared[square] then
		flared[square] = true
		state.flares += 1
		announce(square, "flares up")
		count("flared", 1, square)
		for _, neighbour in forest.neighbours[square] do
			ignite(state, neighbour, flared)
		end
	end
end

local function spread_fire(state: any)
	for _ = 1, SPARKS - state.calm do
		if #state.sparks == 0 then
			blow_back(state)
		end
		ignite(state, draw_spark(state), {})
	end
	state.calm = 0
	if state.turn % GUST == 0 and #state.sparks > 0 then
		announce("a gust blows")
		state.flames[draw_spark(state, 1)] = MAX_FLAMES
		blow_back(state)
	end
end

local function douse(state: any, square: string, flames: number)
	state.flames[square] = math.max(0, state.flames[square] - flames)
end

local function view(state: any, own: any): any
	return { at = own.at, actions = own.actions, flames = state.flames, firebreaks = state.firebreaks }
end

-- Gear that needs a square asks for it in a second step, so that a turn has few options at a time.
local function aim_at(state: any, own: any, verb: string, reach: number): string
	local options = {}
	for _, square in forest.squares do
		if forest.distance(own.at, square) <= reach then
			table.insert(options, { act = verb, square = square, flames = state.flames[square] })
		end
	end
	return choose(own.player, options, view(state, own)).square
end

-- What each word in the column "effect" does with its amount.
local EFFECTS: { [string]: (any, any, number) -> () } = {
	douse = function(state, own, amount)
		douse(state, own.at, amount)
	end,
	douse_near = function(state, own, amount)
		douse(state, own.at, amount)
		for _, square in forest.neighbours[own.at] do
			douse(state, square, amount)
		end
	end,
	douse_anywhere = function(state, own, amount)
		douse(state, aim_at(state, own, "drop on", math.huge), amount)
	end,
	firebreak = function(state, own, amount)
		state.firebreaks[aim_at(state, own, "clear", amount)] = true
	end,
	ride = function(state, own, amount)
		own.at = aim_at(state, own, "move", amount)
	end,
	actions = function(_, own, amount)
		own.actions += amount
	end,
	calm = function(state, _, amount)
		state.calm += amount
	end,
}

-- Everyone sees all gear. A player with full hands draws none.
local function draw_gear(state: any, own: any)
	if #state.shed == 0 then
		state.shed, state.used = state.used, {}
	end
	if #own.gear < MAX_GEAR and #state.shed > 0 then
		table.insert(own.gear, draw(state.shed))
	end
end

local function act(state: any, own: any, role: string)
	local options = { { act = "wait" } }
	for _, square in forest.neighbours[own.at] do
		table.insert(options, { act = "move", square = square, flames = state.flames[square] })
	end
	if state.flames[own.at] > 0 then
		table.insert(options, { act = "douse", flames = state.flames[own.at] })
	end
	local gear = {}
	for _, piece in own.gear do
		if piece.cost <= own.actions and not gear[piece.name] then
			gear[piece.name] = piece
			table.insert(options, { act = "use", gear = piece.name })
		end
	end
	local action = choose(own.player, options, view(state, own))
	local piece = gear[action.gear]
	own.actions -= if piece then piece.cost else 1
	if piece then
		table.insert(state.used, table.remove(own.gear, table.find(own.gear, piece)))
		count("used", 1, piece)
		EFFECTS[piece.effect](state, own, piece.amount)
	elseif action.act == "move" then
		own.at = action.square
	elseif action.act == "douse" then
		douse(state, own.at, if role == "firefighter" then 2 else 1)
	end
end

function game.setup(params: any): any
	local state = { turn = 0, flares = 0, calm = 0, flames = {}, firebreaks = {}, crew = {}, shed = {}, used = {} }
	state.sparks, state.old_sparks = { table.clone(forest.squares) }, {}
	for _, square in forest.squares do
		state.flames[square], state.firebreaks[square] = 0, false
	end
	for _, flames in { 3, 3, 2, 2, 1, 1 } do
		state.flames[draw_spark(state)] = flames
	end
	for _, piece in params.gear do
		for _ = 1, piece.copies do
			table.insert(state.shed, piece)
		end
	end
	for player, role in params.role do
		state.crew[player] = { player = player, at = forest.CAMP, actions = 0, gear = {} }
		for _ = 1, if role == "smith" then 3 else 1 do
			draw_gear(state, state.crew[player])
		end
	end
	return state
end

function game.turn(state: any, params: any): { number }?
	local player = state.turn % params.players + 1
	local own, role = state.crew[player], params.role[player]
	state.turn += 1
	own.actions = params.actions + if role == "ranger" then 1 else 0
	while own.actions > 0 do
		act(state, own, role)
	end
	draw_gear(state, own)
	spread_fire(state)
	if state.flares >= params.flares or state.turn == params.rain then
		announce(if state.flares < params.flares then "the rain comes" else "the forest is lost")
		return table.create(params.players, if state.flares < params.flares then 1 else 0)
	end
	return nil
end

-- Each square's flames, with a star where someone stands.
function game.show(state: any): string
	return forest.picture(function(square)
		local mark = " "
		for _, own in state.crew do
			mark = if own.at == square then "*" else mark
		end
		return (if state.flames[square] > 0 then tostring(state.flames[square]) else ".") .. mark
	end)
end

game.strategies = { hottest = require("./hottest") }

return game
