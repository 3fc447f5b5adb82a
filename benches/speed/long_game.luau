-- A card game for measuring what a choice costs as a game goes on. Each player holds five cards, and
-- scores by playing a higher one than the last. The discards become the deck when it runs out.
-- Player 2 may call time. Imagined games then end about as soon at any turn, while `patient` makes the
-- real one as long as is wanted.
local game = { name = "Long game", players = 2 }

function game.setup()
	local state = { deck = {}, hands = { {}, {} }, discards = {}, last = 0, scores = { 0, 0 }, turn = 0 }
	for card = 1, 40 do
		state.deck[card] = `card {card}`
	end
	for dealt = 0, 9 do
		table.insert(state.hands[dealt % 2 + 1], draw(state.deck, dealt % 2 + 1))
	end
	return state
end

function game.turn(state)
	local player = state.turn % 2 + 1
	local hand = state.hands[player]
	state.turn += 1
	local options = table.clone(hand)
	if player == 2 then
		table.insert(options, "time")
	end
	local card = choose(player, options, { turn = state.turn })
	if card == "time" or state.turn == 400 then
		return state.scores
	end
	local rank = tonumber(string.sub(card, 6))
	state.scores[player] += if rank > state.last then 1 else 0
	state.last = rank
	table.insert(state.discards, table.remove(hand, table.find(hand, card)))
	if #state.deck == 0 then
		state.deck, state.discards = state.discards, {}
	end
	table.insert(hand, draw(state.deck, player))
	return nil
end

game.strategies = {
	patient = {
		params = { last_turn = 200 },
		choose = function(options, seen, params)
			return if seen.turn >= params.last_turn then "time" else options[roll(#options - 1)]
		end,
	},
}

return game
