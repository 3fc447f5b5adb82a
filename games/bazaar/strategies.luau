-- Two ways to shop. Both scrap only the cards that they began with, and pay tolls with their cheapest.
local function dearest(options: { string }, params: any, sign: number): string
	local best, top = options[1], -math.huge
	for _, card in params.cards do
		local option = string.match(options[1], "^%a+ ") .. card.name
		if table.find(options, option) and sign * (card.cost or 0) > top then
			best, top = option, sign * (card.cost or 0)
		end
	end
	return best
end

local function first_of(options: { string }, verb: string, names: { string }): string?
	for _, name in names do
		if table.find(options, `{verb} {name}`) then
			return `{verb} {name}`
		end
	end
	return nil
end

local function spender(options: { string }, _: any, params: any): string
	local verb = string.match(options[1], "^%a+")
	if verb == "scrap" then
		return first_of(options, verb, { "Penny", "Rumour" }) or options[1]
	end
	return dearest(options, params, if verb == "discard" then -1 else 1)
end

return {
	-- Buys the dearest card that it can.
	spender = spender,
	-- Buys the first card of its list that it can, and otherwise the dearest.
	shopping_list = {
		params = { order = { "Sultan", "Fire Eater", "Dancer", "Drummer", "Juggler" } },
		choose = function(options: { string }, seen: any, params: any): string
			return first_of(options, "buy", params.order) or spender(options, seen, params)
		end,
	},
}
