# The functions of a script, for the linter selene.
globals:
  announce: { any: true }
  chance: { any: true }
  choose: { any: true }
  choose_secretly: { any: true }
  count: { any: true }
  draw: { any: true }
  earn: { any: true }
  roll: { any: true }
  rolls: { any: true }
  tell: { any: true }
  tie: { any: true }
  win: { any: true }
