-- First the fair: each round shows a horse for each player, and the bidding goes round. Whoever passes
-- takes the slowest horse left and pays half of their bid, rounded up. The last bidder pays in full
-- for the fastest. Then the races: each shows a purse for each player, and all enter a horse at once.
-- The faster the horse, the larger its purse. A horse runs only once, and the richest player wins.
local game = { name = "Horse fair", players = { min = 3, max = 5, default = 4 } }

game.params = {
	coins = { default = 16, min = 0, max = 100, help = "each player's money at the start" },
	horses = { default = 6, min = 1, max = 6, help = "the horses that each player buys, and so the races" },
}
game.metrics = { spent = "the coins paid for horses", top_prices = "the part of that paid by the last bidders" }

local FASTEST = 30

-- Turns up one for each player, the least first.
local function turn_up(deck: { number }, players: number): { number }
	local shown = {}
	for place = 1, players do
		shown[place] = draw(deck)
	end
	table.sort(shown)
	return shown
end

local function buy(state, player: number, horse: number, price: number)
	announce("player", player, "pays", price, "for horse", horse)
	count("spent", price)
	state.coins[player] -= price
	table.insert(state.stables[player], horse)
	table.sort(state.stables[player])
end

local function auction(state, players: number)
	local horses, bids, highest = turn_up(state.horses, players), table.create(players, 0), 0
	local bidders = {}
	for place = 1, players do
		bidders[place] = (state.opener + place - 2) % players + 1
	end
	while #bidders > 1 do
		local player, options = table.remove(bidders, 1), { "pass" }
		for bid = highest + 1, state.coins[player] do
			table.insert(options, bid)
		end
		local bid = choose(player, options, { horses = horses, bid = bids[player], coins = state.coins[player] })
		if bid == "pass" then
			buy(state, player, table.remove(horses, 1), math.ceil(bids[player] / 2))
		else
			bids[player], highest = bid, bid
			table.insert(bidders, player)
		end
	end
	state.opener = bidders[1]
	buy(state, state.opener, horses[1], highest)
	count("top_prices", highest)
end

local function race(state, players: number)
	local purses, entries = turn_up(state.purses, players), {}
	for player, stable in state.stables do
		entries[player] = choose_secretly(player, stable, { purses = purses })
	end
	local slowest_first = table.clone(entries)
	table.sort(slowest_first)
	for player, horse in entries do
		local purse = purses[table.find(slowest_first, horse)]
		announce("player", player, "wins", purse, "with horse", horse)
		table.remove(state.stables[player], table.find(state.stables[player], horse))
		state.coins[player] += purse
	end
end

function game.setup(params)
	local horses, purses, stables = {}, {}, {}
	for speed = 1, FASTEST do
		horses[speed], purses[speed] = speed, speed // 2
	end
	for player = 1, params.players do
		stables[player] = {}
	end
	local coins = table.create(params.players, params.coins)
	return { horses = horses, purses = purses, stables = stables, coins = coins, round = 0, opener = roll(params.players) }
end

function game.turn(state, params)
	state.round += 1
	if state.round <= params.horses then
		auction(state, params.players)
	else
		race(state, params.players)
	end
	return if state.round == 2 * params.horses then state.coins else nil
end

function game.show(state)
	local lines = {}
	for player, stable in state.stables do
		lines[player] = `{player}: {state.coins[player]} coins, horses {table.concat(stable, " ")}`
	end
	return table.concat(lines, "\n")
end

game.strategies = {
	-- Raises by one while the fastest horse is worth that much more than the slowest, and keeps its
	-- fast horses for the races whose purses differ most.
	thrifty = {
		params = { rate = { default = 0.25, min = 0, help = "the coins that it will bid for each point of speed" } },
		choose = function(options, seen, params)
			if seen.purses then
				local spread = (seen.purses[#seen.purses] - seen.purses[1]) / (FASTEST // 2)
				return options[math.clamp(math.ceil(spread * #options), 1, #options)]
			end
			local worth = (seen.horses[#seen.horses] - seen.horses[1]) * params.rate
			return if options[2] and options[2] <= worth then options[2] else "pass"
		end,
	},
}

return game
