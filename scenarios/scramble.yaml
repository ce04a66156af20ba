format: 1
name: scramble
description: On the network of the world scenario, 120 collectors who each run for the nearest treasure, whoever else does.
map: orchard
behaviour: scrambler
players: 120
warmupSeconds: 10
seconds: 60
settings:
  rules: treasure
  servers: 3
network:
  lastMileMs: 10
