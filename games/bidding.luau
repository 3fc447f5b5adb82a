-- Goofspiel. Prizes worth 1, 2, 3, … are turned up in random order. Everyone has one bid of each
-- size, and all play one at once. The single highest takes the prize; after a tie nobody does.
local game = { name = "Bidding for prizes", players = { min = 2, max = 6 } }

game.params = { cards = { default = 13, min = 1, max = 100, help = "the number of prizes, and of each player's bids" } }
game.metrics = { wasted = "the worth of the prizes that nobody took" }

function game.setup(params)
	local prizes, hands = {}, {}
	for card = 1, params.cards do
		prizes[card] = card
	end
	for player = 1, params.players do
		hands[player] = table.clone(prizes)
	end
	return { prizes = prizes, hands = hands, won = table.create(params.players, 0) }
end

function game.turn(state)
	local prize, bids = draw(state.prizes), {}
	for player, hand in state.hands do
		bids[player] = choose_secretly(player, hand, prize)
	end
	announce("the bids are", bids)
	local highest, taker = 0, nil
	for player, bid in bids do
		table.remove(state.hands[player], table.find(state.hands[player], bid))
		if bid >= highest then
			highest, taker = bid, if bid > highest then player else nil
		end
	end
	if taker then
		announce("player", taker, "takes the prize of", prize)
		state.won[taker] += prize
	else
		announce("nobody takes the prize of", prize)
		count("wasted", prize)
	end
	return if #state.prizes == 0 then state.won else nil
end

game.strategies = {
	at_par = {
		params = { plus = { default = 0, min = 0, help = "how far above the prize it bids, going round to 1 at the top" } },
		choose = function(_, prize, params)
			return (prize + params.plus - 1) % params.cards + 1
		end,
	},
}

return game
