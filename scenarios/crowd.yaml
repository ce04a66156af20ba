format: 1
name: crowd
description: The world scenario with everyone walled into 40×40 tiles.
map: highlands
arenaTiles: 40
players: 240
warmupSeconds: 10
seconds: 20
settings:
  servers: 3
network:
  lastMileMs: 10
