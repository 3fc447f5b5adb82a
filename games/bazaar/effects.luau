-- What the words in the column "effect" do. Each is given the state, the turn so far, and its own card.
local market = require("./market")
local piles = require("./piles")

local effects = {}

-- Gain a card that costs up to 3.
function effects.gift(state: any, turn: any)
	local card = piles.pick(turn.player, "gain", market.within(state.market, 3), turn, true)
	if card then
		market.hand_over(state.market, card, state.players[turn.player])
	end
end

-- You may remove one of your discards from the game, and lose its points.
function effects.scrap(state: any, turn: any)
	local own = state.players[turn.player]
	local card = piles.pick(turn.player, "scrap", own.discards, turn, true)
	if card then
		own.points -= piles.remove(own.discards, card).points or 0
	end
end

-- Look at your top three cards. Keep one, and discard the others.
function effects.scout(state: any, turn: any)
	local own, top = state.players[turn.player], {}
	for _ = 1, 3 do
		top[#top + 1] = piles.take(own, turn.player)
	end
	local kept = piles.pick(turn.player, "keep", top, turn, false)
	if kept then
		table.insert(own.hand, piles.remove(top, kept))
		announce("player", turn.player, "discards", piles.names(top))
		table.move(top, 1, #top, #own.discards + 1, own.discards)
	end
end

-- Gain 1 fame for each other card of this guild that you have played in this turn.
function effects.kin(_: any, turn: any, card: piles.Card)
	turn.fame += turn.guilds[card.guild] - 1
end

-- Each rival with a full hand discards a card, unless they show a guard.
function effects.toll(state: any, turn: any)
	for rival, theirs in state.players do
		if rival ~= turn.player and #theirs.hand >= piles.HAND then
			local is_guarded = false
			for _, card in theirs.hand do
				is_guarded = is_guarded or card.effect == "guard"
			end
			announce("player", rival, if is_guarded then "shows a guard" else "must pay a toll")
			local paid = not is_guarded and piles.pick(rival, "discard", theirs.hand, turn, false)
			if paid then
				table.insert(theirs.discards, piles.remove(theirs.hand, paid))
			end
		end
	end
end

-- A guard acts only in your hand, against a toll.
function effects.guard() end

return effects
