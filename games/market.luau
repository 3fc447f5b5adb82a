-- Everyone is dealt a hand, keeps one card and passes the rest to the left, until none is left.
-- Each complete set of a good scores its points. Those with the most of a good share its majority.
local game = { name = "Market", players = { min = 3, max = 5, default = 4 } }

game.params = {
	goods = { default = "market.csv", help = "a row for each good: name, copies, set, points, majority" },
	hand = { default = 8, min = 1, max = 11, help = "the cards dealt to each player" },
}

function game.setup(params)
	local deck, hands, stalls = {}, {}, {}
	for _, good in params.goods do
		for _ = 1, good.copies do
			table.insert(deck, good.name)
		end
	end
	for player = 1, params.players do
		hands[player], stalls[player] = {}, {}
		for _ = 1, params.hand do
			table.insert(hands[player], draw(deck, player))
		end
	end
	return { hands = hands, stalls = stalls }
end

local function scores(stalls: { { [string]: number } }, goods: { any }): { number }
	local totals = table.create(#stalls, 0)
	for _, good in goods do
		local most, leaders, points = 1, {}, {}
		for player, stall in stalls do
			local held = stall[good.name] or 0
			points[player] = held // good.set * good.points
			if held > most then
				most, leaders = held, { player }
			elseif held == most then
				table.insert(leaders, player)
			end
		end
		for _, player in leaders do
			points[player] += good.majority / #leaders
		end
		announce("the points for", good.name, "are", points)
		for player, gained in points do
			totals[player] += gained
		end
	end
	return totals
end

function game.turn(state, params)
	local kept = {}
	for player, hand in state.hands do
		kept[player] = choose_secretly(player, hand, state.stalls[player])
	end
	for player, good in kept do
		announce("player", player, "keeps", good)
		table.remove(state.hands[player], table.find(state.hands[player], good))
		state.stalls[player][good] = (state.stalls[player][good] or 0) + 1
	end
	if #state.hands[1] == 0 then
		return scores(state.stalls, params.goods)
	end
	table.insert(state.hands, 1, table.remove(state.hands))
	return nil
end

game.strategies = {
	collector = {
		params = { good = { default = "bread", help = "what it keeps whenever it can" } },
		choose = function(options, _, params)
			return if table.find(options, params.good) then params.good else draw(options)
		end,
	},
}

return game
