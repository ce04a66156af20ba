# Settings for `nearfield proxy --config proxy.yaml`. docs/operating.md lists them all.
version: 1
world: https://world.example
port: 2570
maxPlayers: 100

# Behind NAT or in a container: the address at which players reach UDP port 2570.
# publicAddress: 203.0.113.7

# Behind a reverse proxy that sets X-Forwarded-For itself: its address. Never that of a tunnel or TCP forwarder.
# trustForwarded: 127.0.0.1

# To serve only your own customers:
# allow:
#   - 198.51.100.0/24
#   - 2001:db8::/32
