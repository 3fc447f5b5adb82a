-- Othello on a square board of any size. A disc must outflank a line of the opponent's, which
-- turn over. A player with no move passes, and when neither has one, more discs win.
local game = { name = "Reversi", players = 2 }

game.params = { size = { default = 8, min = 4, max = 26, help = "the squares along a side" } }
game.metrics = { discs = "the discs on the board at the end" }

local EMPTY, EDGE = 0, 3

-- The board is one list, row after row, with a border of edge squares that stops every line.
local function square(size: number, column: number, row: number): number
	return row * (size + 1) + column + 1
end

local function steps(size: number): { number }
	return { 1, -1, size, -size, size + 1, -size - 1, size + 2, -size - 2 }
end

-- The number of discs that `player` would turn over in one direction.
local function outflanked(board: { number }, from: number, step: number, player: number): number
	local at, discs = from + step, 0
	while board[at] == 3 - player do
		at += step
		discs += 1
	end
	return if board[at] == player then discs else 0
end

local function legal(board: { number }, size: number, player: number): { number }
	local moves, directions = {}, steps(size)
	for at, disc in board do
		if disc == EMPTY then
			for _, step in directions do
				if board[at + step] == 3 - player and outflanked(board, at, step, player) > 0 then
					table.insert(moves, at)
					break
				end
			end
		end
	end
	return moves
end

function game.setup(params)
	local size, middle = params.size, params.size // 2
	local board = table.create(square(size, size + 1, size + 1), EDGE)
	for row = 1, size do
		for column = 1, size do
			board[square(size, column, row)] = EMPTY
		end
	end
	board[square(size, middle + 1, middle)], board[square(size, middle, middle + 1)] = 1, 1
	board[square(size, middle, middle)], board[square(size, middle + 1, middle + 1)] = 2, 2
	return { board = board, player = 1 }
end

function game.turn(state, params)
	local board, player = state.board, state.player
	local moves = legal(board, params.size, player)
	state.player = 3 - player
	if #moves > 0 then
		local move = choose(player, moves)
		for _, step in steps(params.size) do
			for distance = 0, outflanked(board, move, step, player) do
				board[move + distance * step] = player
			end
		end
	elseif #legal(board, params.size, 3 - player) > 0 then
		choose(player, { "pass" })
	else
		local discs = { 0, 0 }
		for _, disc in board do
			if disc == 1 or disc == 2 then
				discs[disc] += 1
			end
		end
		announce("player 1 has", discs[1], "discs, and player 2 has", discs[2])
		count("discs", discs[1] + discs[2])
		return if discs[1] == discs[2] then tie() else win(if discs[1] > discs[2] then 1 else 2)
	end
	return nil
end

function game.show(state, params)
	local text = "● is player 1\n"
	for row = 1, params.size do
		for column = 1, params.size do
			text ..= ({ "·", "●", "○" })[state.board[square(params.size, column, row)] + 1]
		end
		text ..= "\n"
	end
	return text
end

return game
