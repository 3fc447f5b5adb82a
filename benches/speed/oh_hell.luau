-- Oh hell for three, by OpenSpiel's rules: a point for each trick, and ten for making one's bid.
local game = { name = "Oh hell", players = 3, aim = "score" } -- as OpenSpiel's search does

-- Every card is dealt or turned up. OpenSpiel's guesses keep the true stock, which would be peeking.
local TRICKS, RANKS = 9, 7

function game.setup()
	local deck, hands, dealer = {}, { {}, {}, {} }, roll(3)
	for card = 0, 4 * RANKS - 1 do
		table.insert(deck, card)
	end
	for dealt = 0, 3 * TRICKS - 1 do
		table.insert(hands[dealt % 3 + 1], draw(deck, dealt % 3 + 1))
	end
	return { hands = hands, trumps = draw(deck) // RANKS, leader = dealer % 3 + 1, bids = {}, won = { 0, 0, 0 } }
end

local function bid(state: any)
	local left = TRICKS
	for place = 0, 2 do
		local player, bids = (state.leader + place - 1) % 3 + 1, {}
		for tricks = 0, TRICKS do
			-- The bids may not add up.
			if place < 2 or tricks ~= left then
				table.insert(bids, tricks)
			end
		end
		state.bids[player] = choose(player, bids)
		left -= state.bids[player]
	end
end

function game.turn(state)
	if not state.bids[1] then
		return bid(state)
	end
	local first, led, best = state.leader, nil, nil
	for place = 0, 2 do
		local player = (first + place - 1) % 3 + 1
		local hand, of_suit = state.hands[player], {}
		for _, card in hand do
			if card // RANKS == led then
				table.insert(of_suit, card)
			end
		end
		local card = choose(player, if #of_suit > 0 then of_suit else hand)
		table.remove(hand, table.find(hand, card))
		led = led or card // RANKS
		if not best or (if card // RANKS == best // RANKS then card > best else card // RANKS == state.trumps) then
			best, state.leader = card, player
		end
	end
	state.won[state.leader] += 1
	if #state.hands[1] > 0 then
		return nil
	end
	for player, tricks in state.won do
		state.won[player] += if tricks == state.bids[player] then 10 else 0
	end
	return state.won
end

return game
