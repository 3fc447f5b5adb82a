-- A deck-builder. In your turn you have five cards and two sailors. Send out the ships that you can
-- man, then spend their coins and those of the cargo in your hand on one new card, or more if a ship
-- allows it. Everything goes to your discards, which become your deck when that runs out. The game ends
-- with the round in which the last Lighthouse is bought. You score your fame and your cards' points.
local game = { name = "Harbour", players = { min = 2, max = 4 } }

game.params = {
	cards = { default = "harbour.csv", help = "a row for each card; a ship is one with a number of sailors" },
	sailors = { default = 2, min = 0, help = "the sailors at the start of a turn" },
	rounds = { default = 30, min = 1, help = "the round after which the game ends in any case" },
}
game.metrics = { bought = "the cards bought", ships_sailed = "the ships sent out", scrapped = "the cards scrapped" }

local HAND, JUNK, GOAL = 5, "Ballast", "Lighthouse"

-- A card in a pile is its name. The columns that are not plain from their names:
--   copies  for sale, for each player    start   in each player's first deck
--   hires   more sailors for this turn   scraps  cards that you may remove from your hand for good
--   fame    points, each time it sails   raids   Ballast that each rival gains
local function draw_cards(state, player: number, cards: number)
	local own = state.fleets[player]
	for _ = 1, cards do
		if #own.deck == 0 then
			own.deck, own.discards = own.discards, {}
		end
		if #own.deck > 0 then
			table.insert(own.hand, draw(own.deck, player))
		end
	end
end

local function gain(own, card)
	table.insert(own.discards, card.name)
	own.owned[card.name] = (own.owned[card.name] or 0) + 1
	own.points += card.points or 0
end

-- Offers each card that `is_allowed`, as in "buy Timber". Gives the card picked, or nil for none.
local function pick(player: number, verb: string, cards: { any }, seen, is_allowed: (any) -> boolean)
	local options, meanings = { `{verb} nothing` }, {}
	for _, card in cards do
		if is_allowed(card) then
			table.insert(options, `{verb} {card.name}`)
			meanings[options[#options]] = card
		end
	end
	return if #options > 1 then meanings[choose(player, options, seen)] else nil
end

local function sail(state, params, player: number, ship, turn)
	local own = state.fleets[player]
	turn.sailors += (ship.hires or 0) - ship.sailors
	turn.coins += ship.coins or 0
	turn.buys += ship.buys or 0
	own.points += ship.fame or 0
	draw_cards(state, player, ship.cards or 0)
	for _ = 1, ship.scraps or 0 do
		local card = pick(player, "scrap", params.cards, turn, function(held)
			return table.find(own.hand, held.name) ~= nil
		end)
		if not card then
			break
		end
		table.remove(own.hand, table.find(own.hand, card.name))
		own.owned[card.name] -= 1
		own.points -= card.points or 0
		count("scrapped")
	end
	for rival, fleet in state.fleets do
		for _ = 1, if rival == player then 0 else ship.raids or 0 do
			gain(fleet, { name = JUNK })
		end
	end
end

function game.setup(params)
	local state = { fleets = {}, supply = {}, turns = 0, player = roll(params.players) }
	for _, card in params.cards do
		state.supply[card.name] = (card.copies or 0) * params.players
	end
	for player = 1, params.players do
		state.fleets[player] = { deck = {}, hand = {}, discards = {}, owned = {}, points = 0 }
		for _, card in params.cards do
			for _ = 1, card.start or 0 do
				gain(state.fleets[player], card)
			end
		end
		draw_cards(state, player, HAND)
	end
	return state
end

function game.turn(state, params)
	local player, supply = state.player, state.supply
	local own, at_sea = state.fleets[player], {}
	local turn = { sailors = params.sailors, coins = 0, buys = 1, hand = own.hand, owned = own.owned, goals = supply[GOAL] }
	local function can_sail(card): boolean
		return card.sailors ~= nil and card.sailors <= turn.sailors and table.find(own.hand, card.name) ~= nil
	end
	local ship = pick(player, "sail", params.cards, turn, can_sail)
	while ship do
		table.insert(at_sea, table.remove(own.hand, table.find(own.hand, ship.name)))
		sail(state, params, player, ship, turn)
		ship = pick(player, "sail", params.cards, turn, can_sail)
	end
	count("ships_sailed", #at_sea)

	for _, card in params.cards do
		for _, name in own.hand do
			turn.coins += if name == card.name and not card.sailors then card.coins or 0 else 0
		end
	end
	announce("player", player, "has", turn.coins, "coins")
	while turn.buys > 0 do
		local card = pick(player, "buy", params.cards, turn, function(offer)
			return supply[offer.name] > 0 and offer.cost <= turn.coins
		end)
		if not card then
			break
		end
		supply[card.name] -= 1
		turn.coins, turn.buys = turn.coins - card.cost, turn.buys - 1
		gain(own, card)
		count("bought")
	end

	for _, pile in { at_sea, own.hand } do
		table.move(pile, 1, #pile, #own.discards + 1, own.discards)
	end
	own.hand = {}
	draw_cards(state, player, HAND)
	state.player, state.turns = player % params.players + 1, state.turns + 1
	local points = {}
	for seat, fleet in state.fleets do
		points[seat] = fleet.points
	end
	local is_last_round = supply[GOAL] == 0 or state.turns == params.rounds * params.players
	return if is_last_round and state.turns % params.players == 0 then points else nil
end

function game.show(state)
	local lines = { `{GOAL}s left: {state.supply[GOAL]}` }
	for player, fleet in state.fleets do
		table.insert(lines, `{player}: {fleet.points} points, holding {table.concat(fleet.hand, ", ")}`)
	end
	return table.concat(lines, "\n")
end

game.strategies = {
	-- Buys the best cargo that it can and a few Cutters, and turns to points as the end comes near.
	big_money = {
		params = { cutters = { default = 2, min = 0, help = "the Cutters that it buys" } },
		choose = function(options, seen, params)
			local wishes = { "sail Cutter", "buy Lighthouse", "buy Amber", "buy Timber" }
			if seen.goals <= params.players + 1 then
				wishes = { "sail Cutter", "buy Lighthouse", "buy Warehouse", "buy Jetty" }
			elseif (seen.owned.Cutter or 0) < params.cutters then
				table.insert(wishes, 4, "buy Cutter")
			end
			for _, wish in wishes do
				if table.find(options, wish) then
					return wish
				end
			end
			return options[1]
		end,
	},
}

return game
