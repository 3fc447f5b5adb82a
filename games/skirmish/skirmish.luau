-- A duel between constructed decks. Each turn you gain an energy, refill them all, and draw a card. Play
-- what you can pay for, and then attack with any of your units that are ready. Your rival blocks each
-- attacker with one unit, or takes its attack. Wounds heal when the turn ends. Bring your rival's life to
-- 0 to win. A player who must draw from an empty deck loses 2 life.
local game = { name = "Skirmish", players = 2 }

game.params = {
	-- The last four columns are each deck's copies of a card.
	cards = "cards.csv",
	deck = { default = "mages", choices = { "raiders", "wardens", "giants", "mages" }, per_seat = true },
	life = { default = 20, min = 1 },
	head_start = { default = 3, min = 0, help = "the extra cards in the second player's first hand" },
}
game.metrics = { played = "the cards played", vetoed = "the cards that a Veto stopped" }

local HAND, MAX_ENERGY, MAX_UNITS = 4, 8, 6

type Card = { [string]: any }
-- A unit's ability: `swift` may attack at once, `flying` is blocked only by fliers, and `drain` heals its
-- owner by the attack that gets through.
type Unit = { name: string, attack: number, health: number, wounds: number, ability: string?, is_ready: boolean, is_spent: boolean? }
type Side = { player: number, life: number, energy: number, spare: number, deck: { Card }, hand: { Card }, units: { Unit } }

local function draw_cards(side: Side, cards: number)
	for _ = 1, cards do
		if #side.deck > 0 then
			table.insert(side.hand, draw(side.deck, side.player))
		else
			side.life -= 2
		end
	end
end

-- What a player sees at each choice. `about` is the card or the unit that the choice answers.
local function view(own: Side, rival: Side, about: any?): any
	local hand = {}
	for _, card in own.hand do
		hand[card.name] = (hand[card.name] or 0) + 1
	end
	local theirs = { life = rival.life, spare = rival.spare, cards = #rival.hand, units = rival.units }
	return { life = own.life, spare = own.spare, hand = hand, units = own.units, rival = theirs, about = about }
end

-- Asks for one of `units`, with options such as { block = "Troll", attack = 5, health = 6 }. Gives nil
-- if the player picks `pass`.
local function pick_unit(own: Side, verb: string, units: { Unit }, seen: any, pass: string?): Unit?
	local options: { any } = {}
	for place, unit in units do
		options[place] = { [verb] = unit.name, attack = unit.attack, health = unit.health - unit.wounds }
	end
	options[#options + 1] = pass
	return if #units > 0 then units[table.find(options, choose(own.player, options, seen)) :: number] else nil
end

local function those(units: { Unit }, test: (Unit) -> boolean): { Unit }
	local found = {}
	for _, unit in units do
		if test(unit) then
			table.insert(found, unit)
		end
	end
	return found
end

local function bury(side: Side)
	side.units = those(side.units, function(unit)
		if unit.wounds >= unit.health then
			announce("player", side.player, "loses", unit.name)
		end
		return unit.wounds < unit.health
	end)
end

-- What each spell's ability does with its amount.
local SPELLS: { [string]: (Side, Side, Card) -> () } = {
	strike = function(own, rival, card)
		local target = pick_unit(own, "strike", rival.units, view(own, rival, card))
		if target then
			target.wounds += card.amount
		end
	end,
	burn = function(_, rival, card)
		rival.life -= card.amount
	end,
	sweep = function(_, rival, card)
		for _, unit in rival.units do
			unit.wounds += card.amount
		end
	end,
	boost = function(own, _, card)
		for _, unit in own.units do
			unit.attack += card.amount
			unit.health += card.amount
		end
	end,
	grow = function(own, _, card)
		own.energy += card.amount
		draw_cards(own, 1)
	end,
	study = function(own, _, card)
		draw_cards(own, card.amount)
	end,
}

local function pay(side: Side, card: Card)
	table.remove(side.hand, table.find(side.hand, card))
	side.spare -= card.cost
	count("played", 1, card)
end

-- A Veto interrupts a rival's card, and is paid for with energy left from its owner's own turn. The
-- question is secret, since being asked would show that the player holds one.
local function is_vetoed(card: Card, rival: Side, own: Side): boolean
	local veto = nil
	for _, held in rival.hand do
		veto = if held.ability == "veto" and held.cost <= rival.spare then held else veto
	end
	local is_stopped = veto ~= nil and choose_secretly(rival.player, { "allow", `play {veto.name}` }, view(rival, own, card)) ~= "allow"
	announce(card.name, if is_stopped then "is vetoed" else "takes effect")
	if veto and is_stopped then
		pay(rival, veto)
		count("vetoed", 1, card)
	end
	return is_stopped
end

local function play_cards(own: Side, rival: Side)
	while own.life > 0 and rival.life > 0 do
		local options, cards = { "play nothing" }, {}
		for _, card in own.hand do
			local fits = card.type == "spell" or card.type == "unit" and #own.units < MAX_UNITS
			if fits and card.cost <= own.spare and not cards[`play {card.name}`] then
				cards[`play {card.name}`] = card
				table.insert(options, `play {card.name}`)
			end
		end
		local card = cards[choose(own.player, options, view(own, rival))]
		if not card then
			return
		end
		pay(own, card)
		if is_vetoed(card, rival, own) then
			continue
		elseif card.type == "unit" then
			local is_swift = card.ability == "swift"
			table.insert(own.units, { name = card.name, attack = card.attack, health = card.health, wounds = 0, ability = card.ability, is_ready = is_swift })
		else
			SPELLS[card.ability](own, rival, card)
			bury(rival)
		end
	end
end

-- Units attack one at a time. A unit that has attacked cannot block in the rival's next turn, and each
-- unit blocks once.
local function attack(own: Side, rival: Side)
	while own.life > 0 and rival.life > 0 do
		local ready = those(own.units, function(unit)
			return unit.is_ready
		end)
		local attacker = pick_unit(own, "send", ready, view(own, rival), "end turn")
		if not attacker then
			return
		end
		attacker.is_ready, attacker.is_spent = false, true
		local able = those(rival.units, function(unit)
			return not unit.is_spent and (attacker.ability ~= "flying" or unit.ability == "flying")
		end)
		local blocker = pick_unit(rival, "block", able, view(rival, own, attacker), "take the blow")
		if blocker then
			blocker.is_spent = true
			blocker.wounds += attacker.attack
			attacker.wounds += blocker.attack
			bury(own)
			bury(rival)
		else
			rival.life -= attacker.attack
			own.life += if attacker.ability == "drain" then attacker.attack else 0
			announce("player", rival.player, "has", rival.life, "life")
		end
	end
end

function game.setup(params: any): any
	local sides = {}
	for player, deck in params.deck do
		local side = { player = player, life = params.life, energy = 0, spare = 0, deck = {}, hand = {}, units = {} }
		for _, card in params.cards do
			for _ = 1, card[deck] or 0 do
				table.insert(side.deck, card)
			end
		end
		draw_cards(side, HAND + if player == 2 then params.head_start else 0)
		sides[player] = side
	end
	return { sides = sides, player = 1 }
end

function game.turn(state: any): { number }?
	local own, rival = state.sides[state.player], state.sides[3 - state.player]
	own.energy = math.min(own.energy + 1, MAX_ENERGY)
	own.spare = own.energy
	for _, unit in own.units do
		unit.is_ready, unit.is_spent = true, false
	end
	draw_cards(own, 1)
	play_cards(own, rival)
	attack(own, rival)
	if own.life <= 0 or rival.life <= 0 then
		return win(if own.life > 0 then own.player else rival.player)
	end
	for _, side in state.sides do
		for _, unit in side.units do
			unit.wounds = 0
		end
	end
	state.player = rival.player
	return nil
end

game.strategies = { tempo = require("./tempo") }

return game
