-- A deck-builder. In your turn, play your whole hand. Its coins buy cards from the stalls or the supply,
-- and its fame is taken from a common pool. Then discard everything and draw five cards. The game ends
-- with the round in which the pool runs dry. Your fame and your cards' points make your score.
local effects = require("./effects")
local market = require("./market")
local piles = require("./piles")

local game = { name = "Bazaar", players = { min = 2, max = 4 }, aim = "win" }

game.params = {
	-- The columns start, supply and market are a card's copies in each first deck, in the supply and in
	-- the market deck. Coins, cards and fame are what it gives when it is played.
	cards = "cards.csv",
	stalls = { default = 5, min = 1, help = "the cards on sale from the market deck" },
	fame = { default = 40, min = 1, help = "the fame in the pool, for each player" },
	rounds = { default = 40, min = 1, help = "the round after which the game ends in any case" },
	handicap = { default = 1, min = 0, max = 5, help = "the cards that the first player's first hand lacks" },
}
game.metrics = {
	gained = "the cards bought or given",
	wasted = { help = "the coins left unspent", better = "lower" },
}
game.strategies = require("./strategies")

function game.setup(params: any): any
	local state = { market = market.set_up(params), players = {}, pool = params.fame * params.players, player = 1, round = 1 }
	for player = 1, params.players do
		local own = { deck = {}, hand = {}, discards = {}, points = 0 }
		for _, card in params.cards do
			for _ = 1, card.start or 0 do
				table.insert(own.deck, card)
			end
		end
		piles.draw(own, player, piles.HAND - if player == 1 then params.handicap else 0)
		state.players[player] = own
	end
	return state
end

-- Plays every card of the hand, and any that those draw. Gives the cards played.
local function play_hand(state: any, turn: any): { piles.Card }
	local own, played = state.players[turn.player], {}
	while #own.hand > 0 do
		local card = table.remove(own.hand, 1)
		table.insert(played, card)
		announce("player", turn.player, "plays", card.name)
		turn.coins += card.coins or 0
		turn.fame += card.fame or 0
		if card.guild then
			turn.guilds[card.guild] = (turn.guilds[card.guild] or 0) + 1
		end
		piles.draw(own, turn.player, card.cards or 0)
		if card.effect then
			effects[card.effect](state, turn, card)
		end
	end
	return played
end

local function buy(state: any, turn: any)
	while true do
		local card = piles.pick(turn.player, "buy", market.within(state.market, turn.coins), turn, true)
		if not card then
			return count("wasted", turn.coins)
		end
		turn.coins -= card.cost
		market.hand_over(state.market, card, state.players[turn.player])
	end
end

function game.turn(state: any, params: any): { number }?
	local player = state.player
	local own = state.players[player]
	local turn = { player = player, pool = state.pool, coins = 0, fame = 0, guilds = {} }
	local played = play_hand(state, turn)
	announce("player", player, "gains", turn.fame, "fame")
	own.points += turn.fame
	state.pool -= turn.fame
	buy(state, turn)
	table.move(played, 1, #played, #own.discards + 1, own.discards)
	piles.draw(own, player, piles.HAND)

	state.player = player % params.players + 1
	if state.player > 1 then
		return nil
	elseif state.pool > 0 and state.round < params.rounds then
		state.round += 1
		return nil
	end
	local scores = {}
	for each, theirs in state.players do
		scores[each] = theirs.points
	end
	return scores
end

return game
