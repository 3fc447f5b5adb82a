-- The map: squares named a1 to e5, as on a chessboard.
local SIDE = 5

local forest = { squares = {} :: { string }, neighbours = {} :: { [string]: { string } }, CAMP = "c3" }

local function name(column: number, row: number): string
	return string.char(string.byte("a") + column - 1) .. row
end

for row = 1, SIDE do
	for column = 1, SIDE do
		local near = {}
		for _, step in { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } } do
			local x, y = column + step[1], row + step[2]
			if x >= 1 and x <= SIDE and y >= 1 and y <= SIDE then
				table.insert(near, name(x, y))
			end
		end
		table.insert(forest.squares, name(column, row))
		forest.neighbours[name(column, row)] = near
	end
end

-- The number of moves from one square to another.
function forest.distance(from: string, to: string): number
	return math.abs(string.byte(from, 1) - string.byte(to, 1)) + math.abs(string.byte(from, 2) - string.byte(to, 2))
end

-- A picture with `mark(square)` for each square.
function forest.picture(mark: (string) -> string): string
	local lines = {}
	for row = SIDE, 1, -1 do
		local marks = {}
		for column = 1, SIDE do
			marks[column] = mark(name(column, row))
		end
		table.insert(lines, table.concat(marks, " "))
	end
	return table.concat(lines, "\n")
end

return forest
