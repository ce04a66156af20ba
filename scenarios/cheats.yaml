format: 1
name: cheats
description: The world scenario with 60 honest bots, two cheating bots of every kind, and proxies that forge positions.
map: highlands
players: 60
warmupSeconds: 20
seconds: 60
settings:
  servers: 3
network:
  lastMileMs: 10
faults:
  # Only a dishonest proxy can try the servers' own check on movement.
  forgeriesPerMinute: 12
cheats:
  speed: 2
  teleport: 2
  walls: 2
  rewind: 2
  reach: 2
  lease: 2
  rapidFire: 2
  backdate: 2
  replay: 2
  silentVictim: 2
  falseVerdict: 2
  decoy: 2
