format: 1
name: chaos
description: The world scenario with 60 bots on a network that does everything wrong, and then heals.
map: highlands
# They seek out fights, and race each other for items.
behaviour: raider
players: 60
warmupSeconds: 6
# The teams meet after about 25 s.
seconds: 90
quietSeconds: 16
settings:
  servers: 3
network:
  lastMileMs: 10
  jitterMs: 30
  loss: 0.1
  burstPackets: 3
  duplication: 0.05
  reordering: 0.05
  driftPpm: 500
faults:
  partitionsPerMinute: 15
  partitionSeconds: 4
  switchesPerMinute: 8
  departuresPerMinute: 15
