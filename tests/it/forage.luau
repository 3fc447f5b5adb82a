-- A sound game, in which each parameter plants one fault.
-- Each round one of three fields is ripe, and everyone picks one to harvest.
local game = { name = "Forage", players = { min = 2, max = 3 } }

game.params = {
	rounds = 6,
	ripe = { default = 6, min = 3, help = "the die of the ripe field; the others have 3 sides" },
	head_start = { default = 0, min = 0, help = "the first player's" },
	orchard = { default = 0, min = 0, help = "the die of a fourth field, if there is one" },
	frost = { default = 0, min = 0, max = 1, real = true, help = "the chance that only the orchard is ripe" },
	windfall = { default = 0, min = 0, help = "what one player finds at the start" },
	flood = { default = 0, min = 0, max = 1, real = true, help = "the chance that the game never ends" },
	margin = { default = 1, min = 1, help = "the lead that wins; any less is a draw" },
}

local FIELDS = { "barley", "oats", "rye" }

function game.setup(params)
	local crops = table.create(params.players, 0)
	crops[1] += params.head_start
	if params.windfall > 0 then
		crops[roll(params.players)] += params.windfall
	end
	return { crops = crops, round = 1, player = 1, is_flooded = chance(params.flood) }
end

local function result(crops: { number }, margin: number): { number }
	local most, winners = math.max(table.unpack(crops)), {}
	for player, crop in crops do
		if crop > most - margin then
			table.insert(winners, player)
		end
	end
	return if #winners == 1 then win(winners) else tie()
end

function game.turn(state, params)
	if state.is_flooded then
		return nil
	end
	local ripe = if chance(params.frost) then "orchard" else FIELDS[roll(#FIELDS)]
	local fields = table.clone(FIELDS)
	if params.orchard > 0 then
		table.insert(fields, "orchard")
	end
	local field = choose(state.player, fields, ripe)
	local sides = if field == ripe then params.ripe elseif field == "orchard" then params.orchard else 3
	state.crops[state.player] += roll(sides)
	state.player = state.player % params.players + 1
	state.round += if state.player == 1 then 1 else 0
	return if state.round > params.rounds then result(state.crops, params.margin) else nil
end

return game
