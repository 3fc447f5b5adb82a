-- Roll six dice, set aside those that score, and bank the points or risk them on the rest.
-- A 1 is worth 100 and a 5 is worth 50. Three of a kind is 100 times the face, or 1,000 for ones.
-- A roll that scores nothing loses the turn's points. If all six have scored, all are rolled again.
local game = { name = "Six dice", players = { min = 2, max = 6 } }

game.params = { goal = { default = 4000, min = 50, help = "the points that win" } }
game.metrics = { busts = "turns that ended with nothing" }

local SINGLES = { 100, 0, 0, 0, 50, 0 }
local TRIPLES = { 1000, 200, 300, 400, 500, 600 }

-- The points of a roll, and the number of dice that made them.
local function throw(dice: number): (number, number)
	local counts = table.create(6, 0)
	for _ = 1, dice do
		counts[roll(6)] += 1
	end
	local points, used = 0, 0
	for face, times in counts do
		local singles = if SINGLES[face] > 0 then times % 3 else 0
		points += times // 3 * TRIPLES[face] + singles * SINGLES[face]
		used += times // 3 * 3 + singles
	end
	return points, used
end

function game.setup(params)
	return { banked = table.create(params.players, 0), player = 1 }
end

function game.turn(state, params)
	local player, pot, dice = state.player, 0, 6
	repeat
		local points, used = throw(dice)
		if points == 0 then
			announce("player", player, "is bust")
			count("busts")
			pot = 0
			break
		end
		pot += points
		announce("player", player, "has a pot of", pot)
		dice = if used == dice then 6 else dice - used
		if state.banked[player] + pot >= params.goal then
			state.banked[player] += pot
			return win(player)
		end
	until choose(player, { "roll", "bank" }, { pot = pot, dice = dice }) == "bank"
	state.banked[player] += pot
	state.player = player % params.players + 1
	return nil
end

game.strategies = {
	bank_at = {
		params = { pot = { default = 300, min = 0, help = "the points that it banks, unless it has six dice to roll" } },
		choose = function(_, seen, params)
			return if seen.pot >= params.pot and seen.dice < 6 then "bank" else "roll"
		end,
	},
}

function game.show(state)
	return "banked: " .. table.concat(state.banked, ", ")
end

return game
