format: 1
name: rogue-proxy
description: A battle on the network of the world scenario, in which five of the eight proxies have been altered.
map: meadow
behaviour: raider
players: 64
warmupSeconds: 8
seconds: 60
quietSeconds: 12
settings:
  servers: 3
network:
  lastMileMs: 10
# The proxy that plays each trick. Proxies 0, 3 and 5, in Virginia, Frankfurt and Singapore, are honest.
rogues:
  falseDelivery: 1
  chatFlood: 1
  longReach: 1
  twoFaced: 2
  withheldVerdicts: 2
  heldBlows: 4
  falseClaims: 4
  rewinds: 4
  falseVerdicts: 6
  falseSeals: 6
  teleports: 7
  rapidBlows: 7
