-- A game for playlab, in Luau. Save it as mine.luau, and then:
--   playlab check mine.luau             finds mistakes
--   playlab replay mine.luau            tells one game
--   playlab run mine.luau               says whether it is broken
--   playlab new mine.luau > mine.toml   starts an experiment on it
local game = {
	name = "Dig for gold",
	players = { min = 2, max = 4 },
}

-- The numbers that an experiment may vary.
game.params = {
	goal = { default = 20, min = 1, max = 1000, help = "the gold that wins" },
	cave_in = { default = 0.4, min = 0, max = 1, help = "the chance that a deep dig fails" },
}

-- What `count` counts, besides wins, scores and turns.
game.metrics = { cave_ins = "deep digs that failed" }

-- Returns the state, which holds all that lasts from one turn to the next.
function game.setup(params)
	return { gold = table.create(params.players, 0), player = 1 }
end

-- Plays one turn. It returns nil to play on, or the scores to end the game.
function game.turn(state, params)
	local player = state.player
	-- The player picks an option. The last argument is what a strategy gets to see.
	local dig = choose(player, { "shallow", "deep" }, { needed = params.goal - state.gold[player] })
	if dig == "shallow" then
		state.gold[player] += roll(4)
	elseif chance(params.cave_in) then
		count("cave_ins")
	else
		state.gold[player] += roll(10)
	end
	if state.gold[player] >= params.goal then
		return win(player)
	end
	state.player = player % params.players + 1
	return nil
end

-- Your own ways to play, to set against `random` and `mcts`, which thinks ahead.
game.strategies = {
	careful = function(_options, seen)
		return if seen.needed <= 2 then "shallow" else "deep"
	end,
}

-- How a replay shows the table.
function game.show(state)
	return "gold: " .. table.concat(state.gold, " ")
end

return game
