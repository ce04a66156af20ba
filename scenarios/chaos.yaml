format: 1
name: chaos
description: The world scenario with 60 bots on a network that does everything wrong, and then heals.
map: highlands
players: 60
warmupSeconds: 6
seconds: 34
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
