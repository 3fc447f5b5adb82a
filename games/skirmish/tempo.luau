-- Plays its dearest card that would do something, attacks unless the attacker would be lost for nothing,
-- and blocks when that pays or its life is in danger.
local DANGER = 8

local function best(options: { any }, worth: (any) -> number): any
	local found, top = options[1], -math.huge
	for _, option in options do
		local value = worth(option)
		if value > top then
			found, top = option, value
		end
	end
	return found
end

local function victims(units: { any }, damage: number): number
	local found = 0
	for _, unit in units do
		found += if unit.health - unit.wounds <= damage then 1 else 0
	end
	return found
end

local function is_of_use(card: any, seen: any): boolean
	if card.ability == "strike" or card.ability == "sweep" then
		return victims(seen.rival.units, card.amount) > 0
	end
	return card.ability ~= "boost" or #seen.units >= 2
end

local function is_safe(attacker: any, flies: boolean, seen: any): boolean
	for _, unit in seen.rival.units do
		local may_block = not unit.is_spent and (not flies or unit.ability == "flying")
		if may_block and unit.attack >= attacker.health and unit.health - unit.wounds > attacker.attack then
			return false
		end
	end
	return true
end

return function(options: { any }, seen: any, params: any): any
	local cards, about = {}, seen.about
	for _, card in params.cards do
		cards[card.name], cards[`play {card.name}`] = card, card
	end
	return best(options, function(option)
		if options[1] == "allow" then
			return if option == "allow" then 2.5 else about.cost
		elseif type(option) == "string" then
			return if not cards[option] then 0 elseif is_of_use(cards[option], seen) then 1 + cards[option].cost else -1
		elseif option.strike then
			return option.attack - if option.health > about.amount then 100 else 0
		elseif option.send then
			return if is_safe(option, cards[option.send].ability == "flying", seen) then option.attack else -1
		end
		local gain = if option.attack >= about.health - about.wounds then about.attack + about.health else 0
		local loss = if about.attack >= option.health then option.attack + option.health else 0
		return gain - loss + if seen.life - about.attack < DANGER then 20 else 0.5
	end)
end
