-- What is for sale: a row of stalls that is refilled from the market deck, and the supply, whose cards
-- are always at hand.
local piles = require("./piles")

local market = {}

function market.set_up(params: any): any
	local shop = { deck = {}, stalls = {}, supply = {}, left = {} }
	for _, card in params.cards do
		for _ = 1, card.market or 0 do
			table.insert(shop.deck, card)
		end
		if card.supply then
			table.insert(shop.supply, card)
			shop.left[card.name] = card.supply
		end
	end
	for _ = 1, math.min(params.stalls, #shop.deck) do
		table.insert(shop.stalls, draw(shop.deck))
	end
	return shop
end

function market.within(shop: any, coins: number): { piles.Card }
	local cards = {}
	for _, row in { shop.stalls, shop.supply } do
		for _, card in row do
			if card.cost <= coins and shop.left[card.name] ~= 0 then
				table.insert(cards, card)
			end
		end
	end
	return cards
end

-- Moves a card to a player's discards.
function market.hand_over(shop: any, card: piles.Card, own: any)
	table.insert(own.discards, card)
	own.points += card.points or 0
	count("gained", 1, card)
	if card.supply then
		shop.left[card.name] -= 1
		return
	end
	piles.remove(shop.stalls, card)
	if #shop.deck > 0 then
		table.insert(shop.stalls, draw(shop.deck))
	end
end

return market
