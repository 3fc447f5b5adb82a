-- A player's deck, hand and discards. A card in a pile is its row of the card list.
local piles = { HAND = 5 }

export type Card = { [string]: any }
export type Piles = { deck: { Card }, hand: { Card }, discards: { Card } }

-- Takes the top card of the deck, which only its owner sees. An empty deck is first refilled from the
-- discards. `draw` picks at random, so there is nothing to shuffle.
function piles.take(own: Piles, player: number): Card?
	if #own.deck == 0 then
		own.deck, own.discards = own.discards, {}
	end
	return if #own.deck > 0 then draw(own.deck, player) else nil
end

function piles.draw(own: Piles, player: number, cards: number)
	for _ = 1, cards do
		local card = piles.take(own, player)
		if card then
			table.insert(own.hand, card)
		end
	end
end

function piles.remove(pile: { Card }, card: Card): Card
	table.remove(pile, table.find(pile, card))
	return card
end

function piles.names(cards: { Card }): { string }
	local names = {}
	for place, card in cards do
		names[place] = card.name
	end
	return names
end

-- Offers each different card once, as in "buy Purse", and gives the one that is picked. If `may_pass`,
-- the player may pick "buy nothing", and then it gives nil.
function piles.pick(player: number, verb: string, cards: { Card }, seen: any, may_pass: boolean): Card?
	local options, meanings = if may_pass then { `{verb} nothing` } else {}, {}
	for _, card in cards do
		local option = `{verb} {card.name}`
		if not meanings[option] then
			meanings[option] = card
			table.insert(options, option)
		end
	end
	return if next(meanings) then meanings[choose(player, options, seen)] else nil
end

return piles
