-- Tic-tac-toe. The squares are numbered as a magic square, so a line is three that add up to 15.
local game = { name = "Three in a row", players = 2 }

function game.setup()
	return { free = { 2, 7, 6, 9, 5, 1, 4, 3, 8 }, marked = { {}, {} }, player = 1 }
end

function game.turn(state)
	local player, free = state.player, state.free
	local own, square = state.marked[player], choose(player, free)
	table.insert(own, table.remove(free, table.find(free, square)))
	for one = 2, #own - 1 do
		for other = 1, one - 1 do
			if own[one] + own[other] + square == 15 then
				announce("player", player, "has the line", own[other], own[one], square)
				return win(player)
			end
		end
	end
	state.player = 3 - player
	return if #free == 0 then tie() else nil
end

function game.show(state)
	return (string.gsub("2 7 6\n9 5 1\n4 3 8", "%d", function(square)
		local function has(player)
			return table.find(state.marked[player], tonumber(square))
		end
		return if has(1) then "X" elseif has(2) then "O" else square
	end))
end

return game
