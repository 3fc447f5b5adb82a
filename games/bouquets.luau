-- A rummy. There are two of each flower, in five colours and nine heights. In your turn, take one from
-- the market or the deck, tie a bouquet if you like, and throw a flower away if you hold too many.
-- A bouquet is three to five flowers: a run of heights in one colour, or all your colours of one
-- height. Larger bouquets score far more, but each flower that you hold at the end costs a point.
local game = { name = "Bouquets", players = { min = 2, max = 4, default = 3 } }

game.params = {
	rounds = { default = 16, min = 1, max = 16, help = "the turns that each player has" },
	hand_limit = { default = 8, min = 5, max = 20, help = "the most flowers that a player may keep" },
}
game.metrics = { bouquets = "the bouquets tied", thrown_away = "the flowers thrown away" }

local COLOURS, TALLEST = { "blue", "pink", "red", "white", "yellow" }, 9
local DEALT, MARKET, SMALLEST, LARGEST = 5, 5, 3, 5
local POINTS = { [3] = 4, [4] = 8, [5] = 14 }

type Flower = { colour: string, height: number }

local function find(flowers: { Flower }, colour: string, height: number): Flower?
	for _, flower in flowers do
		if flower.colour == colour and flower.height == height then
			return flower
		end
	end
	return nil
end

local function remove(flowers: { Flower }, flower: Flower): Flower
	return table.remove(flowers, table.find(flowers, flower))
end

local function distinct(flowers: { Flower }): { Flower }
	local found = {}
	for _, flower in flowers do
		if not find(found, flower.colour, flower.height) then
			table.insert(found, flower)
		end
	end
	return found
end

local function each_of(flowers: { Flower }, action: string): { any }
	local options = {}
	for place, flower in distinct(flowers) do
		options[place] = { [action] = flower }
	end
	return options
end

local function bouquets(hand: { Flower }): { any }
	local options, sets = { { wait = true } }, {}
	for _, first in distinct(hand) do
		sets[first.height] = sets[first.height] or {}
		table.insert(sets[first.height], first)
		local run = { first }
		while #run < LARGEST and find(hand, first.colour, first.height + #run) do
			table.insert(run, find(hand, first.colour, first.height + #run))
			if #run >= SMALLEST then
				table.insert(options, { tie = table.clone(run) })
			end
		end
	end
	for _, set in sets do
		if #set >= SMALLEST then
			table.sort(set, function(one, other)
				return one.colour < other.colour
			end)
			table.insert(options, { tie = set })
		end
	end
	return options
end

function game.setup(params)
	local deck, hands, market = {}, {}, {}
	for _, colour in COLOURS do
		for height = 1, TALLEST do
			local flower = { colour = colour, height = height }
			table.insert(deck, flower)
			table.insert(deck, flower)
		end
	end
	for player = 1, params.players do
		hands[player] = {}
		for place = 1, DEALT do
			hands[player][place] = draw(deck, player)
		end
	end
	for place = 1, MARKET do
		market[place] = draw(deck)
	end
	local points, turns = table.create(params.players, 0), params.rounds * params.players
	return { deck = deck, hands = hands, market = market, points = points, turns = turns, player = roll(params.players) }
end

function game.turn(state, params)
	local player, hand = state.player, state.hands[state.player]
	local seen = { hand = hand, turns_left = (state.turns - 1) // params.players }
	local sources = each_of(state.market, "take")
	table.insert(sources, { draw = true })
	local source = choose(player, sources, seen)
	if source.take then
		table.insert(hand, remove(state.market, source.take))
		table.insert(state.market, draw(state.deck))
	else
		table.insert(hand, draw(state.deck, player))
	end
	-- Those who can only wait are asked too, or waiting would give away that you hold a bouquet.
	local bouquet = choose(player, bouquets(hand), seen).tie
	if bouquet then
		for _, flower in bouquet do
			remove(hand, flower)
		end
		state.points[player] += POINTS[#bouquet]
		count("bouquets")
	end
	if #hand > params.hand_limit then
		remove(hand, choose(player, each_of(hand, "throw"), seen).throw)
		count("thrown_away")
	end
	state.player, state.turns = player % params.players + 1, state.turns - 1
	if state.turns > 0 then
		return nil
	end
	for holder, held in state.hands do
		state.points[holder] -= #held
	end
	return state.points
end

function game.show(state)
	local names = {}
	for place, flower in state.market do
		names[place] = `{flower.colour} {flower.height}`
	end
	return `market: {table.concat(names, ", ")}; points: {table.concat(state.points, ", ")}`
end

-- How well a flower goes with a hand: its partners in a set or in a run, whichever are more.
local function fit(flower: Flower, hand: { Flower }): number
	local set, run = 0, 0
	for _, other in distinct(hand) do
		local gap = math.abs(other.height - flower.height)
		set += if gap == 0 and other.colour ~= flower.colour then 1 else 0
		run += if other.colour == flower.colour and (gap == 1 or gap == 2) then 1.25 - gap / 4 else 0
	end
	return math.max(set, run) + math.min(set, run) / 4
end

game.strategies = {
	-- Takes what fits its hand and throws away what does not. It lets a bouquet grow while it has room.
	florist = function(options, seen, params)
		local hand, best, most = seen.hand, nil, -math.huge
		local must_tie = #hand > params.hand_limit or seen.turns_left <= 1
		for _, option in options do
			local worth = if option.take and find(hand, option.take.colour, option.take.height)
				then 0
				elseif option.take then fit(option.take, hand)
				elseif option.throw then -fit(option.throw, hand)
				elseif option.tie then #option.tie
				elseif option.wait and not must_tie then LARGEST - 0.5
				else 0.5
			if worth > most then
				best, most = option, worth
			end
		end
		return best
	end,
}

return game
