-- Whist without partners. All the cards are dealt. Each player must follow the suit that was led if
-- they can; the highest trump takes the trick, or else the highest of that suit. A trick is a point.
local game = { name = "Tricks", players = 4 }

game.params = { hand = { default = 13, min = 1, max = 13, help = "the cards in each hand, and in each suit" } }

local SUITS, TRUMPS = { "clubs", "diamonds", "hearts", "spades" }, "spades"
local CARDS = {}
for _, suit in SUITS do
	for rank = 1, 13 do
		table.insert(CARDS, { suit = suit, rank = rank })
	end
end

function game.setup(params)
	local deck, hands = {}, { {}, {}, {}, {} }
	for _, card in CARDS do
		if card.rank <= params.hand then
			table.insert(deck, card)
		end
	end
	for dealt = 0, #deck - 1 do
		table.insert(hands[dealt % 4 + 1], draw(deck, dealt % 4 + 1))
	end
	announce(TRUMPS, "are trumps")
	return { hands = hands, won = { 0, 0, 0, 0 }, leader = 1 }
end

function game.turn(state)
	local first, led, best = state.leader, nil, nil
	for place = 0, 3 do
		local player = (first + place - 1) % 4 + 1
		local hand, of_suit = state.hands[player], {}
		for _, card in hand do
			if card.suit == led then
				table.insert(of_suit, card)
			end
		end
		local card = choose(player, if #of_suit > 0 then of_suit else hand)
		table.remove(hand, table.find(hand, card))
		led = led or card.suit
		if not best or (if card.suit == best.suit then card.rank > best.rank else card.suit == TRUMPS) then
			best, state.leader = card, player
		end
	end
	announce("player", state.leader, "takes the trick")
	state.won[state.leader] += 1
	return if #state.hands[1] == 0 then state.won else nil
end

return game
