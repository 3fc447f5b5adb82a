-- A race up a mountain, for two. On your turn, do one of three things.
--   walk:  go up 2.
--   climb: roll a die and go up that far, unless it shows 1 or 2: then you slip back 3.
--   rest:  stay where you are. Your next climb goes `rest_bonus` further, unless you slip.
-- The first to reach the summit wins.
local game = { name = "Summit", players = 2 }

game.params = {
	height = { default = 16, min = 1, max = 100, help = "the height of the summit" },
	head_start = { default = 0, min = 0, max = 20, help = "where the second player starts" },
	rest_bonus = { default = 1, min = 0, max = 10, help = "what a rest adds to the next climb" },
}

function game.setup(params)
	return { at = { 0, params.head_start }, rested = { false, false }, player = 1 }
end

function game.turn(state, params)
	local player = state.player
	local options = if state.rested[player] then { "walk", "climb" } else { "walk", "climb", "rest" }
	local move = choose(player, options, {
		to_go = params.height - state.at[player],
		lead = state.at[player] - state.at[3 - player],
		rested = state.rested[player],
	})
	if move == "walk" then
		state.at[player] += 2
	elseif move == "rest" then
		state.rested[player] = true
	else
		local die, bonus = roll(6), if state.rested[player] then params.rest_bonus else 0
		state.at[player] = math.max(0, state.at[player] + (if die <= 2 then -3 else die + bonus))
		state.rested[player] = false
	end
	if state.at[player] >= params.height then
		announce("player", player, "reaches the summit")
		return win(player)
	end
	state.player = 3 - player
	return nil
end

function game.show(state)
	return "heights: " .. table.concat(state.at, ", ")
end

return game
