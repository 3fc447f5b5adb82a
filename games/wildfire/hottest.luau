-- Heads for the worst fire nearby, and puts out the most dangerous flames that it can for each action.
local forest = require("./forest")

-- By a square's flames, how much it is to be feared.
local DANGER = { [0] = 0, [1] = 1, [2] = 3, [3] = 9 }

local function relief(seen: any, square: string, amount: number): number
	return DANGER[seen.flames[square]] - DANGER[math.max(0, seen.flames[square] - amount)]
end

-- What standing on a square promises: the best relief in reach, less for each move that it takes.
local function promise(seen: any, from: string): number
	local best = 0
	for _, square in forest.squares do
		best = math.max(best, relief(seen, square, 1) / (2 + forest.distance(from, square)))
	end
	return best
end

local function worth_of_gear(piece: any, seen: any): number
	local gain = relief(seen, seen.at, piece.amount)
	if piece.effect == "douse_near" then
		for _, square in forest.neighbours[seen.at] do
			gain += relief(seen, square, piece.amount)
		end
	elseif piece.effect == "douse_anywhere" then
		for _, square in forest.squares do
			gain = math.max(gain, relief(seen, square, piece.amount))
		end
	elseif piece.effect ~= "douse" then
		return if piece.cost == 0 then math.huge else 2
	end
	-- Gear can be used only once, so it must do more than a bare action would.
	return gain / math.max(1, piece.cost) - 0.5
end

return function(options: { any }, seen: any, params: any): any
	local function worth(option: any): number
		for _, piece in params.gear do
			if piece.name == option.gear then
				return worth_of_gear(piece, seen)
			end
		end
		if option.act == "move" then
			return promise(seen, option.square)
		elseif option.act == "douse" then
			return relief(seen, seen.at, 1)
		end
		return option.flames or 0
	end
	local best, top = nil, -math.huge
	for _, option in options do
		local value = worth(option)
		if value > top then
			best, top = option, value
		end
	end
	return best
end
