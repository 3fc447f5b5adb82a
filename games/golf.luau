-- A solitaire. Seven columns of five cards lie face up. The last card of a column may go on the
-- pile if it is one rank above or below the pile's top. When none can, the stock turns up a new top.
-- The score is the number of cards cleared from the columns.
local game = { name = "Golf", players = 1 }

game.params = { wraps = { default = false, help = "whether a king and an ace are neighbours" } }
game.metrics = { cleared = "1 if every column was emptied" }

local COLUMNS, DEPTH, RANKS = 7, 5, 13

function game.setup()
	local stock, columns = {}, {}
	for card = 0, 4 * RANKS - 1 do
		table.insert(stock, card // 4 + 1)
	end
	for column = 1, COLUMNS do
		columns[column] = {}
		for row = 1, DEPTH do
			columns[column][row] = draw(stock)
		end
	end
	-- The stock is never shuffled: each card is drawn when it is turned up.
	return { stock = stock, columns = columns, top = draw(stock), taken = 0 }
end

function game.turn(state, params)
	local open = {}
	for number, column in state.columns do
		local gap = if #column > 0 then math.abs(column[#column] - state.top) else 0
		if gap == 1 or (params.wraps and gap == RANKS - 1) then
			table.insert(open, number)
		end
	end
	if #open > 0 then
		state.top = table.remove(state.columns[choose(1, open)])
		state.taken += 1
	elseif #state.stock > 0 then
		state.top = draw(state.stock)
	else
		return { state.taken }
	end
	if state.taken < COLUMNS * DEPTH then
		return nil
	end
	count("cleared")
	return { state.taken }
end

function game.show(state)
	local lines = { `top {state.top}, stock {#state.stock}` }
	for number, column in state.columns do
		table.insert(lines, `{number}: {table.concat(column, " ")}`)
	end
	return table.concat(lines, "\n")
end

return game
