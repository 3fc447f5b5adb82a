-- Nim. Take stones from one of several heaps, and whoever takes the last stone of all wins.
local game = { name = "Nim with several heaps", players = 2 }

game.params = {
	heaps = { default = 3, min = 1, max = 20 },
	smallest = { default = 3, min = 1, max = 1000, help = "the stones in the first heap; each of the others has one more" },
	most = { default = 1000, min = 1, help = "the most stones that a move may take" },
}

function game.setup(params)
	local heaps = {}
	for heap = 1, params.heaps do
		heaps[heap] = params.smallest + heap - 1
	end
	return { heaps = heaps, player = 1 }
end

function game.turn(state, params)
	local moves = {}
	for heap, stones in state.heaps do
		for take = 1, math.min(stones, params.most) do
			table.insert(moves, { heap = heap, take = take })
		end
	end
	local move = choose(state.player, moves, state.heaps)
	state.heaps[move.heap] -= move.take
	if math.max(table.unpack(state.heaps)) == 0 then
		return win(state.player)
	end
	state.player = 3 - state.player
	return nil
end

game.strategies = {
	-- Bouton's rule (1901): leave heaps whose sizes have an exclusive or of 0. Where a move may take
	-- only so many, a heap counts as its remainder after dividing by one more than that.
	bouton = function(moves, heaps, params)
		for _, move in moves do
			local sum = 0
			for heap, stones in heaps do
				sum = bit32.bxor(sum, (stones - if heap == move.heap then move.take else 0) % (params.most + 1))
			end
			if sum == 0 then
				return move
			end
		end
		return draw(moves)
	end,
}

function game.show(state)
	return "heaps: " .. table.concat(state.heaps, " ")
end

return game
