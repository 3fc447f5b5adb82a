-- Pig. Roll a die as often as you dare, adding it to the pot. A 1 loses the pot and the turn.
-- Holding banks the pot. The first to reach the goal wins.
local game = { name = "Pig", players = 2 }

game.params = { goal = { default = 100, min = 2, max = 1000, help = "the points that win" } }

-- `mine` and `theirs` are the banked points, as the player to move sees them.
function game.setup()
	return { mine = 0, theirs = 0, pot = 0, player = 1 }
end

function game.turn(state, params)
	local view = { mine = state.mine, theirs = state.theirs, pot = state.pot }
	local die = if state.pot == 0 or choose(state.player, { "roll", "hold" }, view) == "roll" then roll(6) else nil
	if die and die > 1 then
		state.pot += die
		return if state.mine + state.pot >= params.goal then win(state.player) else nil
	end
	local banked = state.mine + (if die then 0 else state.pot)
	state.mine, state.theirs, state.pot, state.player = state.theirs, banked, 0, 3 - state.player
	return nil
end

function game.show(state)
	return `player {state.player} has {state.mine} and a pot of {state.pot}; player {3 - state.player} has {state.theirs}`
end

game.strategies = {
	hold_at = {
		params = { pot = { default = 20, min = 0, help = "the pot that it banks" } },
		choose = function(_, seen, params)
			return if seen.pot < params.pot then "roll" else "hold"
		end,
	},
}

return game
