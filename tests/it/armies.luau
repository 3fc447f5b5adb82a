-- Each player draws four cards, and plays what its coins pay for. The greatest power wins, give or take a die.
local game = { players = 3, params = { cards = "armies.csv", coins = 9 } }

function game.turn(_, params)
	local scores = {}
	for player = 1, 3 do
		local deck, hand, coins, power = {}, {}, params.coins, 0
		for _, card in params.cards do
			table.insert(deck, card)
			table.insert(deck, card)
		end
		for place = 1, 4 do
			hand[place] = draw(deck, player)
		end
		while true do
			local options, places = { "stop" }, {}
			for place, card in hand do
				if card.cost <= coins and not places[`play {card.name}`] then
					places[`play {card.name}`] = place
					table.insert(options, `play {card.name}`)
				end
			end
			local place = places[choose_secretly(player, options, { coins = coins })]
			if not place then
				break
			end
			local card = table.remove(hand, place)
			coins, power = coins - card.cost, power + card.power
		end
		scores[player] = power + roll(600, {}) / 100
	end
	return scores
end

return game
