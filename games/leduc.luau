-- Leduc poker (Southey and others 2005). There are two jacks, two queens and two kings. Each player
-- antes 1 and gets a card. After a round of betting one more is turned up, and there is another.
-- A pair beats a high card.
local game = { name = "Leduc poker", players = 2 }

local RANKS = { jack = 1, queen = 2, king = 3 }
local BETS = { 2, 4 }
local MAX_BETS = 2

-- Gives the player who folds, if one does.
local function bet(stakes: { number }, size: number): number?
	local player, bets = 1, 0
	for move = 1, math.huge do
		local other = 3 - player
		local options = if bets == 0
			then { "check", "bet" }
			elseif bets < MAX_BETS then { "fold", "call", "raise" }
			else { "fold", "call" }
		local choice = choose(player, options)
		if choice == "fold" then
			return player
		elseif choice == "bet" or choice == "raise" then
			stakes[player], bets = stakes[other] + size, bets + 1
		elseif move > 1 then
			stakes[player] = stakes[other]
			break
		end
		player = other
	end
	return nil
end

function game.turn()
	local deck, stakes = { "jack", "jack", "queen", "queen", "king", "king" }, { 1, 1 }
	local cards = { draw(deck, 1), draw(deck, 2) }
	local loser = bet(stakes, BETS[1])
	if not loser then
		local shared = draw(deck)
		loser = bet(stakes, BETS[2])
		local function strength(player: number): number
			return RANKS[cards[player]] + (if cards[player] == shared then 3 else 0)
		end
		if not loser then
			announce("player 1 shows a", cards[1], "and player 2 a", cards[2], "beside the", shared)
			if strength(1) == strength(2) then
				return { 0, 0 }
			end
		end
		loser = loser or (if strength(1) < strength(2) then 1 else 2)
	end
	return if loser == 1 then { -stakes[1], stakes[1] } else { stakes[2], -stakes[2] }
end

game.strategies = {
	caller = function(options)
		return if #options == 2 and options[1] == "check" then "check" else "call"
	end,
}

return game
