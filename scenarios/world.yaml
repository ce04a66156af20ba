format: 1
name: world
description: 240 fighting bots on a 256×256 map, with a proxy at each of eight sites and three servers in Virginia.
map: highlands
players: 240
# By then the teams have left their bases and met.
warmupSeconds: 20
seconds: 60
settings:
  servers: 3
network:
  # With no matrix given, these are the eight built-in sites. The servers are at the first, Virginia.
  lastMileMs: 10
