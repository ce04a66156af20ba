format: 1
name: treasure
description: The world scenario as a treasure hunt on a 1024×1024 map.
map: wilds
players: 240
warmupSeconds: 20
seconds: 60
settings:
  rules: treasure
  servers: 3
network:
  lastMileMs: 10
