-- The functions that playlab gives a script, for luau-lsp. Save this as playlab.d.luau in the folder
-- that your editor opens, and add these settings (in VS Code, to .vscode/settings.json):
--   "luau-lsp.platform.type": "standard",
--   "luau-lsp.types.definitionFiles": { "@playlab": "playlab.d.luau" }

-- Who learns of an event: a player or a list of them. Left out, it is everyone.
export type Audience = number | { number }

-- Returns the option that the player picks. Everyone learns which; only they learn the rest.
declare function choose<T>(player: number, options: { T }, seen: any?): T
-- The same, for the chooser's eyes alone.
declare function choose_secretly<T>(player: number, options: { T }, seen: any?): T

-- A whole number from 1 to `sides`.
declare function roll(sides: number, audience: Audience?): number
-- That many dice, thrown together: a list from the lowest to the highest.
declare function rolls(count: number, sides: number, audience: Audience?): { number }
-- True with probability `p`.
declare function chance(p: number, audience: Audience?): boolean
-- Removes a random item and returns it.
declare function draw<T>(list: { T }, audience: Audience?): T

-- Lets everyone know these values.
declare function announce(...: any): ()
-- Lets the audience know these values.
declare function tell(audience: Audience, ...: any): ()

-- Adds to one of `game.metrics`; 1 by default. With a key, such as a card, it also counts by key.
declare function count(name: string, amount: number?, key: any?): ()
-- Adds to the score that `turn` will return for this player.
declare function earn(player: number, amount: number): ()

-- Scores of 1 for these players, and 0 for the rest.
declare function win(...: number | { number }): { number }
-- An equal share of 1 each.
declare function tie(): { number }
