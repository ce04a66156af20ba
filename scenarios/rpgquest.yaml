format: 1
name: rpgquest
description: Players at the keys collect objects, far from one server (Aggarwal et al., section 4).
map: meadow
behaviour: keyCollector
players: 12
warmupSeconds: 5
seconds: 120
settings:
  rules: treasure
  servers: 1
network:
  matrix: { sites: [Lab], roundTripsMs: [[0]] }
  lastMileMs: 0
  # The round trip between a player and the server. The paper's range is 0 to 400.
  extraServerMs: 200
# The paper's game had no proxies, so its three versions have no fast path. Pick one with --set variant=NAME.
variants:
  # The server decides everything, even that a player has met a wall.
  first:
    mode: server
    authority: { fastPath: false, predictWalls: false }
  # Each client decides everything.
  second:
    mode: client
    authority: { fastPath: false }
  # Clients decide movement, and the server decides pickups.
  third:
    mode: client
    authority: { fastPath: false, pickup: server }
  # The design that the paper proposes: authority follows proximity, and without it the fast path is off.
  proposed:
    mode: hybrid
    authority: { provisional: false }
  # Nearfield's default.
  provisional:
    mode: hybrid
