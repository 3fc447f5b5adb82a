-- Players 1 and 3 are partners against 2 and 4, with eight cards each from a deck of 32. Each may bid
-- once, for the tricks that their side will take, and the dealer must bid if nobody else has. The
-- highest bidder names trumps and leads. You must follow suit if you can. Each side scores its tricks,
-- but bidders who make their bid score a bonus too, and those who fall short lose the bid instead.
local game = { name = "Partners", players = 4 }

game.params = {
	deals = { default = 4, min = 1, max = 40, help = "the deals in a game" },
	bonus = { default = 2, min = 0, help = "the points for making a bid" },
}
game.metrics = { bids_failed = "deals in which the bidders fell short", tricks_bid = "the sum of the winning bids" }

local RANKS, SUITS = "789TJQKA", { "C", "D", "H", "S" }
local HAND, LOWEST_BID = 8, 4
local DECK, RANK, SUIT = {}, {}, {}
for _, suit in SUITS do
	for rank = 1, #RANKS do
		local card = RANKS:sub(rank, rank) .. suit
		table.insert(DECK, card)
		RANK[card], SUIT[card] = rank, suit
	end
end

local function left_of(player: number, places: number): number
	return (player + places - 1) % 4 + 1
end

local function side_of(player: number): number
	return 2 - player % 2
end

local function of_suit(cards: { string }, suit: string?): { string }
	local found = {}
	for _, card in cards do
		if SUIT[card] == suit then
			table.insert(found, card)
		end
	end
	return found
end

local function beats(card: string, best: string, trumps: string): boolean
	return if SUIT[card] == SUIT[best] then RANK[card] > RANK[best] else SUIT[card] == trumps
end

local function deal(state)
	local deck = table.clone(DECK)
	for last = #deck, 2, -1 do
		local other = roll(last, {})
		deck[last], deck[other] = deck[other], deck[last]
	end
	for player = 1, 4 do
		state.hands[player] = table.move(deck, (player - 1) * HAND + 1, player * HAND, 1, {})
		table.sort(state.hands[player])
		tell(player, "your hand is", state.hands[player])
	end
	state.deals, state.dealer, state.tricks = state.deals + 1, left_of(state.dealer, 1), { 0, 0 }
end

local function auction(state)
	local highest, bidder = LOWEST_BID - 1, nil
	for place = 1, 4 do
		local player = left_of(state.dealer, place)
		local options = if place == 4 and not bidder then {} else { "pass" }
		for tricks = highest + 1, HAND do
			table.insert(options, tricks)
		end
		local partner_leads = bidder == left_of(player, 2)
		local bid = choose(player, options, { to = "bid", hand = state.hands[player], partner_leads = partner_leads })
		if bid ~= "pass" then
			highest, bidder = bid, player
		end
	end
	state.trumps = choose(bidder, SUITS, { to = "name trumps", hand = state.hands[bidder] })
	state.bid, state.bidders, state.leader = highest, side_of(bidder), bidder
	count("tricks_bid", highest)
end

local function play_trick(state)
	local led, best, winner = nil, nil, nil
	for place = 0, 3 do
		local player = left_of(state.leader, place)
		local hand, partner_leads = state.hands[player], winner == left_of(player, 2)
		local following = of_suit(hand, led)
		local seen = { to = "play", hand = hand, trumps = state.trumps, best = best, partner_leads = partner_leads }
		local card = choose(player, if #following > 0 then following else hand, seen)
		table.remove(hand, table.find(hand, card))
		led = led or SUIT[card]
		if not best or beats(card, best, state.trumps) then
			best, winner = card, player
		end
	end
	announce("player", winner, "takes the trick")
	state.tricks[side_of(winner)] += 1
	state.leader = winner
end

function game.setup()
	return { hands = { {}, {}, {}, {} }, points = { 0, 0 }, deals = 0, dealer = roll(4) }
end

function game.turn(state, params)
	if #state.hands[1] == 0 then
		deal(state)
		auction(state)
	end
	play_trick(state)
	if #state.hands[1] > 0 then
		return nil
	end
	local points, bidders = state.points, state.bidders
	local is_made = state.tricks[bidders] >= state.bid
	points[bidders] += if is_made then state.tricks[bidders] + params.bonus else -state.bid
	points[3 - bidders] += state.tricks[3 - bidders]
	count("bids_failed", if is_made then 0 else 1)
	announce("the points are", points)
	return if state.deals == params.deals then { points[1], points[2], points[1], points[2] } else nil
end

function game.show(state)
	local hands = {}
	for player, hand in state.hands do
		hands[player] = `{player}: {table.concat(hand, " ")}`
	end
	return `points {state.points[1]} to {state.points[2]}\n{table.concat(hands, "\n")}`
end

-- The item that `worth` puts highest, and its worth.
local function best_by<T>(items: { T }, worth: (T) -> number): (T, number)
	local best, most = items[1], -math.huge
	for _, item in items do
		if worth(item) > most then
			best, most = item, worth(item)
		end
	end
	return best, most
end

game.strategies = {
	-- Bids on long suits and aces, leads high, wins as cheaply as it can, and never overtakes its partner.
	steady = function(options, seen)
		if seen.to == "play" then
			return (best_by(options, function(card)
				local cost = RANK[card] + (if SUIT[card] == seen.trumps then #RANKS else 0)
				if not seen.best then
					return if RANK[card] == #RANKS then 100 + cost else RANK[card]
				end
				return if not seen.partner_leads and beats(card, seen.best, seen.trumps) then 100 - cost else -cost
			end))
		end
		local trumps, expected = best_by(SUITS, function(suit)
			local tricks = 1.5 -- from its partner
			for _, card in seen.hand do
				tricks += if RANK[card] == #RANKS then 1 elseif SUIT[card] == suit then 0.7 else 0
			end
			return tricks
		end)
		if seen.to == "name trumps" then
			return trumps
		end
		return if options[1] == "pass" and not seen.partner_leads and (options[2] or math.huge) <= expected
			then options[2]
			else options[1]
	end,
}

return game
